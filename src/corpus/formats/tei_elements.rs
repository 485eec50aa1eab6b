//! What each element of TEI means for the running text, unless the reader treats it by name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::running::Seam;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its text is the author's, and its edges part words so far.
    Text(Seam),
    /// A name or a number: part of the word that it stands in, but apart from the next such.
    Name,
    /// It is about the text, or stands beside it.
    LeftOut,
}

const INLINE: &str = "abbr add addSpan affiliation am anchor att biblScope bloc c citedRange code corr \
    damage damageSpan dim distinct docAuthor docDate editor email emph ex expan foreign formula geo geogFeat \
    gi gloss handShift hi ident idno lang lem location m material measureGrp mentioned mod objectName \
    occupation offset orig origDate origPlace pc ptr pubPlace publisher rb redo ref reg restore retrace \
    rhyme ruby secl sic soCalled subst surplus tag unclear val";
const NAMES: &str = "addName author bibl cl country date district forename genName geogName measure name \
    nameLink num orgName persName phr placeName region roleName rs seg settlement surname term time title \
    unit";
const WORDS: &str =
    "q quote said cit s caesura actor role roleDesc def form orth pron sense etym usg gram gramGrp pos";
const LINES: &str = "TEI TEI.2 tei teiCorpus text body front back group floatingText div div0 div1 div2 div3 div4 div5 \
    div6 div7 p ab l lg head sp u argument byline closer opener dateline salute signed postscript trailer epigraph \
    prologue epilogue titlePage titlePart docTitle docEdition docImprint imprimatur address addrLine castList \
    castGroup castItem set performance spGrp entry entryFree eg sourceDoc surface surfaceGrp zone line list listBibl \
    table";
const CELLS: &str = "cell row tr td th item label headItem headLabel speaker stage space";
const LEFT_OUT: &str = "teiHeader facsimile standOff fsdDecl fw note noteGrp figure figDesc desc index wit witDetail \
    listApp listWit metamark rt certainty precision respons interp interpGrp span spanGrp link linkGrp join joinGrp \
    alt altGrp timeline fs fLib fvLib listPerson listPlace listOrg listEvent listRelation listChange msDesc \
    substJoin divGen incident kinesic vocal pause shift path";

pub fn role_of(element: &str) -> Option<Role> {
    static ROLES: LazyLock<FxHashMap<&str, Role>> = LazyLock::new(|| {
        let lists = [
            (INLINE, Role::Text(Seam::Closed)),
            (NAMES, Role::Name),
            (WORDS, Role::Text(Seam::Edge)),
            (LINES, Role::Text(Seam::Line)),
            (CELLS, Role::Text(Seam::Cell)),
            (LEFT_OUT, Role::LeftOut),
        ];
        lists.into_iter().flat_map(|(names, role)| names.split(' ').map(move |name| (name, role))).collect()
    });
    ROLES.get(element).copied()
}
