//! Triggers, in an order that does not depend on where they are written.

use super::compiler::{Compiled, Compiler, Purpose, gather};
use super::ir::{Effect, Side, Tag};
use crate::apparatus::ClauseId;
use crate::diagnostic::Code;
use crate::syntax::{Block, Event, Name, Placing, Rule};

#[derive(Clone, Copy)]
struct Trigger<'a> {
    id: ClauseId,
    name: &'a Name,
    placing: Option<&'a Placing>,
    body: &'a Block,
}

impl Trigger<'_> {
    fn must_precede(&self, other: &Trigger) -> bool {
        let says = |trigger: &Trigger, before, anchor: &Trigger| {
            trigger
                .placing
                .is_some_and(|placing| placing.before == before && placing.anchor.text == anchor.name.text)
        };
        says(self, true, other) || says(other, false, self)
    }
}

impl<'a> Compiler<'a> {
    pub fn turn_triggers(&mut self, viewer: usize, side: &mut Side) {
        let mut effects_on = |wanted: Event| {
            self.unit(viewer, Purpose::Rule, |this| this.triggers(|event| *event == wanted))
                .unwrap_or_default()
        };
        side.setup = effects_on(Event::Setup);
        side.on_turn_start = effects_on(Event::TurnStart);
        side.on_turn_end = effects_on(Event::TurnEnd);
        side.on_throw = effects_on(Event::Throw);
    }

    /// The effects of the triggers whose events are wanted, in the present scope.
    pub fn triggers(&mut self, is_wanted: impl Fn(&Event) -> bool) -> Compiled<Vec<Effect>> {
        let wanted = self.clauses().filter_map(|(id, clause)| match &clause.rule {
            Rule::Trigger { event, placing, body } if is_wanted(event) && !self.open.contains(&id) => {
                Some(Trigger { id, name: &clause.name, placing: placing.as_ref(), body })
            }
            _ => None,
        });
        let ordered = self.in_order(wanted.collect())?;
        let effects = gather(ordered.into_iter().map(|Trigger { id, name, body, .. }| {
            self.defining(id, name.span, |this| this.clause_effects(id, body))
        }))?;
        Ok(effects.into_iter().flatten().collect())
    }

    pub fn clause_effects(&mut self, id: ClauseId, body: &'a Block) -> Compiled<Vec<Effect>> {
        let (effects, is_awake) = self.as_clause(id, |this| this.block(body));
        let effects = Effect::when(is_awake, effects?, Vec::new());
        Ok(if effects.is_empty() { effects } else { vec![Effect::Clause(Tag(id), effects)] })
    }

    fn in_order(&mut self, mut waiting: Vec<Trigger<'a>>) -> Compiled<Vec<Trigger<'a>>> {
        waiting.sort_by_key(|trigger| &trigger.name.text);
        let mut ordered = Vec::new();
        while let Some(first) = waiting.first().copied() {
            self.charge(waiting.len() * waiting.len() / 64, first.name.span)?;
            let Some(next) =
                waiting.iter().position(|next| !waiting.iter().any(|other| other.must_precede(next)))
            else {
                let span = waiting
                    .iter()
                    .find_map(|it| it.placing)
                    .map_or(first.name.span, |placing| placing.anchor.span);
                return self.fault(
                    Code::BadOrder,
                    span,
                    "these triggers each wait for another",
                    "Remove one `before` or `after`.",
                );
            };
            ordered.push(waiting.remove(next));
        }
        Ok(ordered)
    }
}
