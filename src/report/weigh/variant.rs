//! An interpretation as a variant, to be played, compared and cited.

use itertools::Itertools;

use super::{WeighReport, against};
use crate::apparatus::ReadingId;
use crate::report::phrases::framed;
use crate::report::variant::Origin;
use crate::wording::{hanging, in_quotes};

impl WeighReport<'_> {
    /// `number` counts from 1. The error says which there are.
    pub fn as_variant(&self, number: usize, origin: Origin) -> Result<String, String> {
        let (apparatus, all) = (self.rules.apparatus, &self.weighing.interpretations);
        let Some(interpretation) = all.get(number.wrapping_sub(1)) else {
            return Err(format!(
                "there is no interpretation {number} to save\nThey run from 1 to {}.",
                all.len()
            ));
        };
        let choices = &interpretation.choices;
        let passages =
            against(apparatus, choices).into_iter().map(|it| it.citation.passage).dedup().join(", ");
        let passages = framed(" The passages are: ", &passages, ".");
        let note = format!("Found by `ludus weigh`. It {}.{passages}", interpretation.counts.in_words());
        let mut text = origin.opening(&format!("{}, interpretation {number}", apparatus.title()));
        text += &format!("\n{}", hanging("note ", &in_quotes(&note), 2));
        let rivals = |taken: &ReadingId| {
            let rivals = interpretation.open.iter().filter(|it| it.crux == taken.crux);
            rivals.map(|it| format!("or {}", apparatus.reading(*it).name.text)).join(", ")
        };
        let readings = apparatus.cruxes().filter_map(|crux| choices.of(crux.id));
        let (decided, open) = readings.partition::<Vec<_>, _>(|taken| rivals(taken).is_empty());
        for (remark, readings) in [("", decided), ("# The counts leave these open.\n", open)] {
            text.extend((!readings.is_empty()).then(|| format!("\n{remark}")));
            for taken in &readings {
                let label = apparatus.reading_label(*taken).replace('=', " = ");
                text += &format!("choose {label}{}\n", framed(" # ", &rivals(taken), ""));
            }
        }
        text.extend(choices.params.iter().map(|(param, value)| format!("set {param} = {value}\n")));
        Ok(text)
    }
}
