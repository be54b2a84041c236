//! Masks all that a finding says. The rules have seen stand-ins and real instance keys, and no view may.

use super::Context;
use crate::analysis::veil::Veil;
use crate::findings::{Fact, Finding, Fix, Related, Remedy};
use crate::plan::{Plan, Resource, ResourceId, segments};
use crate::words::{Message, Part, PartKind};
use rustc_hash::FxHashSet;

pub struct Masker<'a> {
    veil: &'a Veil,
    shown: &'a Plan,
    /// Those that the finding mentions, as they show.
    objects: Vec<&'a Resource>,
}

impl<'a> Masker<'a> {
    /// `None` if the plan has nothing to mask.
    pub fn new(context: &Context<'a>, finding: &Finding) -> Option<Self> {
        let analysis = context.analysis();
        if analysis.veil.hides_nothing() {
            return None;
        }
        let mut seen = FxHashSet::default();
        let mentioned = [finding.subject].into_iter().chain(finding.mentions()).filter(|&id| seen.insert(id));
        Some(Self {
            veil: &analysis.veil,
            shown: &analysis.shown,
            objects: mentioned.map(|id| &analysis.shown.resources[id]).collect(),
        })
    }

    /// For a part of the finding that is about these objects alone. A finding can have thousands of both.
    fn about(&self, ids: impl IntoIterator<Item = ResourceId>) -> Self {
        Self { objects: ids.into_iter().map(|id| &self.shown.resources[id]).collect(), ..*self }
    }

    pub fn words(&self, text: &str) -> String {
        self.veil.words(text, &self.objects)
    }

    fn path(&self, text: &str) -> String {
        self.veil.path(text, &self.objects)
    }

    fn message(&self, message: &Message) -> Message {
        let mask = |Part { kind, text }: &Part| match kind {
            PartKind::Words => Part { kind: *kind, text: text.clone() },
            PartKind::Value => Part { kind: *kind, text: self.words(text) },
            PartKind::Code => Part { kind: *kind, text: self.path(text) },
            PartKind::Command | PartKind::Address => Part { kind: *kind, text: self.veil.keys(text).into() },
        };
        message.parts().iter().map(mask).collect()
    }

    pub fn finding(&self, finding: &mut Finding) {
        let Finding { subject, address, related, outside, message, at_apply, besides, evidence, fix, .. } = finding;
        *address = self.veil.keys(address).into();
        for Related { resource, tie, .. } in related {
            if let Some(tie) = tie {
                tie.attribute = self.about([*resource, tie.to]).path(&tie.attribute);
            }
        }
        for outsider in outside {
            outsider.name = self.words(&outsider.name);
        }
        *message = self.message(message);
        *at_apply = self.message(at_apply);
        *besides = self.message(besides);
        for evidence in evidence {
            let masker = self.about([*subject, evidence.resource].into_iter().chain(evidence.other));
            if let Some(attribute) = &mut evidence.attribute {
                *attribute = masker.path(attribute);
            }
            masker.fact(&mut evidence.fact);
        }
        self.fix(fix);
    }

    fn fact(&self, fact: &mut Fact) {
        match fact {
            Fact::Holds(value) => *value = self.veil.value(value, &self.objects),
            Fact::Changes(edit) | Fact::Forces(edit) => {
                edit.before = self.veil.value(&edit.before, &self.objects);
                edit.after = self.veil.value(&edit.after, &self.objects);
            }
            Fact::Stated(message) => *message = self.message(message),
        }
    }

    /// A snippet with a mask in it would name an address that does not exist, and half of one would do harm.
    fn fix(&self, fix: &mut Fix) {
        fix.advice = self.message(&fix.advice);
        fix.steps = fix.steps.iter().map(|step| self.message(step)).collect();
        fix.remains = self.message(&fix.remains);
        if !self.can_show(&fix.remedy) {
            let why = " (The snippet is left out, since it has a key or a value that is masked as sensitive.)";
            fix.advice.append(why.into());
            fix.remedy = Remedy::ByHand;
        }
    }

    fn can_show(&self, remedy: &Remedy) -> bool {
        let is_plain = |text: &str| self.veil.keys(text) == text;
        let has_plain_key = |address: &str| {
            let key = segments(address).and_then(|parts| parts.last()?.1.strip_prefix('[')?.strip_suffix(']'));
            key.is_none_or(|key| self.words(key) == key)
        };
        match remedy {
            Remedy::Moved { moves, keyed_by_values: true } if !moves.iter().all(|one| has_plain_key(&one.to)) => false,
            Remedy::Argument { assignment, .. } if self.message(assignment) != *assignment => false,
            Remedy::Reimported { id, .. } if self.words(id) != *id => false,
            // The shell's quoting could hide a key from the search.
            Remedy::Commands { commands, .. } => {
                commands.iter().flat_map(|command| command.targets()).all(|target| is_plain(target.as_str()))
            }
            _ => is_plain(&remedy.snippet()),
        }
    }
}
