//! Drops secrets from a plan: first those that are marked or plainly credentials, then every copy of them.
//! It leaves stand-ins, by which the rules can tell what each equals.

mod copies;
mod encoded;
mod escapes;
mod finder;
mod guess;
mod numbers;
mod parts;
mod rewrite;
mod sieve;
mod spellings;
mod stand_ins;

use crate::plan::{Plan, Text, Value};
use numbers::Numbers;
use rewrite::{each_value, rewrite};
use rustc_hash::FxHashSet;

/// A secret number with fewer digits is not masked where the same object has an equal number.
const FEWEST_DIGITS_IN_OBJECT: usize = 3;

/// The secrets that have been found while a plan is read.
#[derive(Default)]
pub struct Secrets {
    numbers: Numbers,
    /// The strings and numbers that were marked sensitive.
    marked: FxHashSet<Text>,
    /// Those that were not marked, but are credentials by their name or shape.
    guessed: FxHashSet<Text>,
}

impl Secrets {
    /// Notes that everything in `value` is secret.
    pub fn collect(&mut self, value: &Value) {
        value.any(&mut |leaf| {
            if let Value::Text(text) | Value::Number(text) = leaf
                && self.marked.insert(text.clone())
            {
                self.marked.extend(parts::of(text));
            }
            false
        });
    }

    /// Drops the parts of both values that `marks` flags.
    pub fn hide_marked(&mut self, before: &mut Value, after: &mut Value, marks: &Value) {
        if *marks == Value::Null {
            return;
        }
        let mut dropped = Vec::new();
        for value in [&mut *before, &mut *after] {
            *value = self.hide(value, marks, &mut dropped);
        }
        // Within one object, an equal string is a copy however short it is.
        dropped.retain(|short| {
            matches!(short, Value::Text(text) if (1..copies::SHORTEST_WHOLE).contains(&text.len()))
                || matches!(short, Value::Number(digits) if digits.len() >= FEWEST_DIGITS_IN_OBJECT)
        });
        if dropped.is_empty() {
            return;
        }
        let dropped = FxHashSet::from_iter(dropped);
        for value in [before, after] {
            let mut short =
                |_: &str, leaf: &Value| dropped.contains(leaf).then(|| Value::Secret(self.numbers.of(leaf)));
            *value = rewrite("", value, &mut short).unwrap_or_else(|| value.clone());
        }
    }

    fn hide(&mut self, value: &Value, marks: &Value, dropped: &mut Vec<Value>) -> Value {
        match (value, marks) {
            (Value::Null | Value::Unknown | Value::Secret(_), _) | (_, Value::Null) => value.clone(),
            (Value::List(items), Value::List(marks)) => Value::List(
                items
                    .iter()
                    .enumerate()
                    .map(|(at, item)| self.hide(item, marks.get(at).unwrap_or(&Value::Null), dropped))
                    .collect(),
            ),
            (Value::Map(entries), Value::Map(_)) => Value::Map(
                entries.iter().map(|(key, item)| (key.clone(), self.hide(item, marks.get(key), dropped))).collect(),
            ),
            // Marks of another shape than the value, as after a change of type, cover all of it.
            _ if marks.any(&mut |mark| *mark == Value::Bool(true)) => {
                self.collect(value);
                dropped.push(value.clone());
                if value.has_unknown() { Value::Unknown } else { Value::Secret(self.numbers.of(value)) }
            }
            _ => value.clone(),
        }
    }

    /// A value for a secret that the input has already hidden. It equals no other.
    pub fn fresh(&mut self) -> Value {
        Value::Secret(self.numbers.fresh())
    }

    /// Notes the credentials in a value that is not kept, since copies of them may be.
    pub fn guess_named(&mut self, name: &str, value: &Value) {
        self.drop_credentials(name, value, &mut FxHashSet::default());
    }

    /// Drops what is a credential by name, and notes what is one by shape.
    fn drop_credentials(&mut self, name: &str, value: &Value, seen: &mut FxHashSet<Text>) -> Option<Value> {
        rewrite(name, value, &mut |name, leaf| {
            let (Value::Text(text) | Value::Number(text)) = leaf else { return None };
            if guess::is_credential(name, leaf) {
                self.guessed.insert(text.clone());
                return Some(Value::Secret(self.numbers.of(leaf)));
            }
            if text.len() >= guess::SHORTEST_SHAPE && seen.insert(text.clone()) {
                self.guessed.extend(guess::inside(text).into_iter().map(Text::from));
            }
            None
        })
    }

    /// The last step of reading: after it, nothing in `plan` holds a secret.
    pub fn mask(mut self, plan: &mut Plan) {
        let mut seen = FxHashSet::default();
        each_value(plan, &mut |name, value| self.drop_credentials(name, value, &mut seen));
        drop(seen);
        plan.masked_by_guess = self.guessed.difference(&self.marked).count();
        copies::mask(self.marked.iter().chain(&self.guessed), self.numbers, plan);
    }
}
