//! Drops secrets from a plan: first those that are marked or plainly credentials, then every copy of them.

mod copies;
mod guess;

use super::json::Parser;
use crate::plan::{Plan, Resource, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Secrets {
    /// The number that stands for each dropped value.
    numbers: FxHashMap<Value, u32>,
    /// The strings and numbers that were marked sensitive.
    marked: FxHashSet<Text>,
    guessed: FxHashSet<Text>,
}

impl Secrets {
    /// Notes that everything in `value` is secret.
    pub fn collect(&mut self, value: &Value) {
        value.any(&mut |leaf| {
            if let Value::Text(text) | Value::Number(text) = leaf
                && self.marked.insert(text.clone())
            {
                // A marked document, such as a JSON map of credentials, has parts that are copied on their own.
                let parts = guess::inside(text);
                self.marked.extend(parts.into_iter().map(Text::from));
                // Its other parts count if they are long and not plain words, as the keywords of a policy are.
                parse_document(text).iter().for_each(|document| {
                    document.walk(&mut Default::default(), &mut |_, part| {
                        let is_telling = |part: &&str| {
                            part.len() >= 8
                                && part.contains(|c: char| c.is_ascii_digit())
                                && part.contains(char::is_alphabetic)
                        };
                        self.marked.extend(part.as_str().filter(is_telling).map(Text::from));
                    });
                });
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
                || matches!(short, Value::Number(digits) if digits.len() >= 3)
        });
        for value in [before, after].into_iter().filter(|_| !dropped.is_empty()) {
            let mut short = |_: &str, leaf: &Value| dropped.contains(leaf).then(|| Value::Secret(self.number(leaf)));
            *value = rewrite("", value, &mut short).unwrap_or_else(|| value.clone());
        }
    }

    fn hide(&mut self, value: &Value, marks: &Value, dropped: &mut Vec<Value>) -> Value {
        match (value, marks) {
            (Value::Null | Value::Unknown | Value::Secret(_), _) => value.clone(),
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
                if value.has_unknown() { Value::Unknown } else { Value::Secret(self.number(value)) }
            }
            _ => value.clone(),
        }
    }

    fn number(&mut self, value: &Value) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(value.clone()).or_insert(next)
    }

    /// A number for a secret that the input has already hidden. It equals no other.
    pub fn fresh(&mut self) -> Value {
        Value::Secret(self.number(&Value::Secret(self.numbers.len() as u32)))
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
                return Some(Value::Secret(self.number(leaf)));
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
        copies::mask(self, plan);
    }
}

/// Offers each whole value of the plan for replacement, with the name that it goes by.
fn each_value(plan: &mut Plan, replace: &mut dyn FnMut(&str, &Value) -> Option<Value>) {
    let resources =
        plan.resources.iter_mut().chain(&mut plan.drift).map(|Resource { before, after, .. }| ("", before, after));
    let outputs = plan.outputs.iter_mut().map(|output| (output.name.as_str(), &mut output.before, &mut output.after));
    for (name, before, after) in resources.chain(outputs) {
        let shared = matches!((&*before, &*after), (Value::Map(a), Value::Map(b)) if std::rc::Rc::ptr_eq(a, b));
        if let Some(new) = replace(name, before) {
            *before = new;
        }
        if let Some(new) = if shared { Some(before.clone()) } else { replace(name, after) } {
            *after = new;
        }
    }
}

/// Replaces leaves, copying only the lists and maps above them. `None` when nothing changes.
///
/// A leaf is offered with the name that it goes by: its key, or the `name` beside a `value`.
fn rewrite(name: &str, value: &Value, replace: &mut dyn FnMut(&str, &Value) -> Option<Value>) -> Option<Value> {
    match value {
        Value::List(items) => {
            let mut copy: Option<Vec<Value>> = None;
            for (at, item) in items.iter().enumerate() {
                if let Some(new) = rewrite(name, item, replace) {
                    copy.get_or_insert_with(|| items.to_vec())[at] = new;
                }
            }
            copy.map(|items| Value::List(items.into()))
        }
        Value::Map(entries) => {
            let mut copy: Option<Vec<(Text, Value)>> = None;
            for (at, (key, item)) in entries.iter().enumerate() {
                let label = key
                    .eq_ignore_ascii_case("value")
                    .then(|| ["name", "key", "Name"].iter().find_map(|label| value.first_text(label)));
                // In a reference such as `secret_key_ref`, `secret` is the name of one.
                let own =
                    if name.ends_with("_ref") || name.ends_with("Ref") { "" } else { label.flatten().unwrap_or(key) };
                if let Some(new) = rewrite(own, item, replace) {
                    copy.get_or_insert_with(|| entries.to_vec())[at].1 = new;
                }
            }
            copy.map(|entries| Value::Map(entries.into()))
        }
        Value::Text(_) | Value::Number(_) => replace(name, value),
        _ => None,
    }
}

/// The value that a string holds as JSON, if it is a list or a map.
pub fn parse_document(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| Parser::default().parse_text(text).ok()).flatten()
}
