//! Sorting the declarations of all the files into the apparatus.

use std::mem::take;

use super::{
    Against, Apparatus, Condition, Constraint, Context, Crux, CruxId, Entry, Example, ReadingId, Standing,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{self, Choice, Item, Name, ReadingSet};

pub(super) const RENAME: &str = "Rename one of them.";

/// Declarations that wait until every crux of their layer is known.
type Deferred = Vec<(Option<ReadingId>, Item)>;

impl Apparatus {
    pub(super) fn gather(&mut self, layers: Vec<Vec<Item>>) {
        for (layer, items) in layers.into_iter().enumerate() {
            self.examples.clear();
            self.snapshots.clear();
            for (reading, item) in self.declare_cruxes(items) {
                self.gather_item(item, &Context { layer, reading, under: Vec::new() });
            }
        }
        self.gather_constraints();
        self.gather_against();
        self.mark_borrowings();
    }

    fn declare_cruxes(&mut self, mut items: Vec<Item>) -> Deferred {
        // A crux's own readings come first, even if one is added to it further up.
        let own: Vec<_> = (items.iter_mut())
            .map(|item| if let Item::Crux(crux) = item { self.declare_crux(take(crux)) } else { Vec::new() })
            .collect();
        let mut deferred = Deferred::new();
        for (item, own) in items.into_iter().zip(own) {
            match item {
                Item::Crux(_) => deferred.extend(own),
                Item::Reading { crux, chosen, reading } => {
                    let Some(id) = self.locate_crux(&crux) else { continue };
                    if chosen || reading.is_default {
                        deferred.push((None, Item::Choose(Choice { crux, reading: reading.name.clone() })));
                    }
                    self.declare_reading(id, reading, &mut deferred);
                }
                item => deferred.push((None, item)),
            }
        }
        deferred
    }

    fn declare_crux(&mut self, crux: syntax::Crux) -> Deferred {
        let (id, mut deferred) = (CruxId(self.cruxes.len()), Deferred::new());
        if let Some(earlier) = self.cruxes.iter().find(|earlier| earlier.name.text == crux.name.text) {
            let help =
                format!("To add a reading to it, write `reading {}.NAME \"...\" {{ }}`.", crux.name.text);
            self.diagnostics.push(duplicate("crux", &crux.name, &earlier.name, &help));
            return deferred;
        }
        self.cruxes.push(Crux {
            id,
            name: crux.name.clone(),
            question: crux.question,
            grounds: crux.grounds,
            doubt: crux.doubt,
            weight: crux.weight,
            readings: Vec::new(),
            default: 0,
            chosen_at: None,
            standing: Standing::Open,
        });
        crux.readings.into_iter().for_each(|reading| self.declare_reading(id, reading, &mut deferred));
        let readings = &self.cruxes[id.0].readings;
        let defaults = readings.iter().filter(|reading| reading.is_default);
        if defaults.clone().count() != 1 && !self.is_damaged(&crux.name.text) {
            let message = format!("the crux `{}` needs exactly one default reading", crux.name.text);
            let fault = Diagnostic::error(Code::DefaultReading, crux.name.span, message)
                .help("Write `default` before one of its readings, and before no other.");
            self.diagnostics.push(defaults.fold(fault, |fault, it| fault.also(it.name.span, "a default")));
        }
        if readings.is_empty() {
            self.cruxes.pop();
            self.damaged.insert(crux.name.text);
        } else {
            self.cruxes[id.0].default = readings.iter().position(|it| it.is_default).unwrap_or(0);
        }
        deferred
    }

    fn declare_reading(&mut self, crux: CruxId, mut reading: syntax::Reading, deferred: &mut Deferred) {
        let readings = &mut self.cruxes[crux.0].readings;
        if let Some(earlier) = readings.iter().find(|earlier| earlier.name.text == reading.name.text) {
            self.diagnostics.push(duplicate("reading", &reading.name, &earlier.name, RENAME));
            return;
        }
        let id = ReadingId { crux, index: readings.len() };
        deferred.extend(reading.items.drain(..).map(|item| (Some(id), item)));
        readings.push(reading);
    }

    fn gather_item(&mut self, item: Item, context: &Context) {
        let replaces = matches!(item, Item::Replace(_));
        match item {
            Item::Clause(clause) | Item::Replace(clause) => {
                self.entries.push(Entry { clause, context: context.clone(), replaces })
            }
            Item::Drop(names) => names.into_iter().for_each(|name| self.gather_drop(name, context)),
            Item::Set(setting) => self.settings.push((setting, context.clone())),
            Item::Under { condition, items } => {
                let Some(condition) = self.condition(&condition) else { return };
                let mut inner = context.clone();
                inner.under.push(condition);
                items.into_iter().for_each(|item| self.gather_item(item, &inner));
            }
            Item::Against(line) => self.against.push(Against::new(line, context, None)),
            Item::Choose(choice) => self.gather_choice(&choice, Standing::Open),
            Item::Fix(choice) => self.gather_choice(&choice, Standing::Fixed),
            Item::DropCrux(names) => {
                for name in names {
                    if let Some(id) = self.locate_crux(&name) {
                        self.cruxes[id.0].standing = Standing::Dropped;
                    }
                }
            }
            Item::SetAside { citation, reason } => self.set_aside.push((citation, reason)),
            Item::CarriedOver(line) => self.carryings.push(line),
            Item::Parallel { source, reason } => self.parallels.push((source, reason)),
            Item::Example(script) => self.examples.push(Example { script, reading: context.reading }),
            Item::Snapshot(script) => self.snapshots.push(script),
            Item::Measure(measure) => self.measures.push(measure),
            Item::Advice(advice) => self.advice.push(advice),
            Item::Claim(claim) => self.claims.push(claim),
            Item::Source { .. }
            | Item::Include(_)
            | Item::ReadingsFrom(_)
            | Item::Crux(_)
            | Item::Reading { .. } => {}
        }
    }

    fn gather_drop(&mut self, name: Name, context: &Context) {
        let remarks = |this: &Self| this.measures.len() + this.advice.len() + this.claims.len();
        let before = remarks(self);
        if context.reading.is_none() && context.under.is_empty() {
            self.measures.retain(|measure| measure.name.text != name.text);
            self.advice.retain(|advice| advice.name.text != name.text);
            self.claims.retain(|claim| claim.name.text != name.text);
        }
        if remarks(self) == before {
            self.drops.push((name, context.clone()));
        }
    }

    fn gather_choice(&mut self, choice: &Choice, standing: Standing) {
        match self.chosen_reading(choice) {
            Ok(reading) => {
                let crux = &mut self.cruxes[reading.crux.0];
                (crux.default, crux.chosen_at) = (reading.index, Some(choice.reading.span));
                crux.standing = standing;
            }
            Err(_) if self.is_damaged(&choice.crux.text) => {}
            Err(fault) => self.diagnostics.push(fault),
        }
    }

    fn gather_constraints(&mut self) {
        let ids: Vec<_> = self.cruxes.iter().flat_map(Crux::reading_ids).collect();
        for reading in ids {
            let written = self.reading(reading);
            let requires = written.requires.iter().map(|set| (set.clone(), true));
            let lines: Vec<_> =
                requires.chain(written.excludes.iter().map(|set| (set.clone(), false))).collect();
            for (set, is_required) in lines {
                let Some(mut allowed) = self.condition(&set) else { continue };
                let all = 0..self.crux(allowed.crux).readings.len();
                allowed.readings =
                    all.filter(|index| allowed.readings.contains(index) == is_required).collect();
                if [reading.crux, allowed.crux].iter().all(|id| self.crux(*id).standing != Standing::Dropped)
                {
                    self.constraints.push(Constraint { reading, allowed });
                }
            }
        }
    }

    fn locate_crux(&mut self, name: &Name) -> Option<CruxId> {
        let found = self.find_any_crux(&name.text);
        if let (Err(error), false) = (&found, self.is_damaged(&name.text)) {
            self.diagnostics.push(error.at(name.span));
        }
        found.ok()
    }

    pub(super) fn condition(&mut self, set: &ReadingSet) -> Option<Condition> {
        let crux = self.locate_crux(&set.crux)?;
        let mut condition = Condition { crux, readings: Vec::new(), span: set.crux.span };
        for name in &set.readings {
            condition.span = condition.span.to(name.span);
            match self.find_reading(crux, &name.text) {
                Ok(reading) => condition.readings.push(reading.index),
                Err(_) if self.is_damaged(&name.text) => {}
                Err(error) => self.diagnostics.push(error.at(name.span)),
            }
        }
        Some(condition)
    }
}

pub(super) fn duplicate(what: &str, second: &Name, first: &Name, help: &str) -> Diagnostic {
    let message = format!("there is already a {what} called `{}`", second.text);
    let fault = Diagnostic::error(Code::DuplicateName, second.span, message).label("named again here");
    fault.also(first.span, "first named here").help(help)
}
