//! Parses JSON into values, sharing equal strings: a plan repeats its keys and ids thousands of times.

use super::error::InputError;
use crate::plan::{Text, Value, key_order};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::rc::Rc;

#[derive(Default)]
pub struct Parser {
    strings: FxHashSet<Text>,
    /// The unfinished maps, innermost last. One stack saves growing a vector for each.
    entries: Vec<(Text, Value)>,
    /// The same for lists.
    items: Vec<Value>,
    /// Most objects have many empty lists and maps, which share these.
    empty_list: Rc<[Value]>,
    empty_map: Rc<[(Text, Value)]>,
    /// The trees of marks so far, by their text.
    marks: FxHashMap<Box<str>, Value>,
}

impl Parser {
    pub fn parse(&mut self, raw: Option<&RawValue>) -> Result<Value, InputError> {
        let Some(raw) = raw else { return Ok(Value::Null) };
        self.parse_text(raw.get()).map_err(|error| {
            if error.to_string().starts_with("recursion limit") {
                InputError::TooDeep
            } else {
                syntax_error(&error, true)
            }
        })
    }

    /// Parses a tree of marks such as `after_sensitive`, without the parts that mark nothing. Most trees come to null.
    /// The objects of one type tend to have the same one, so each is parsed once.
    pub fn marks(&mut self, raw: Option<&RawValue>) -> Result<Value, InputError> {
        let Some(text) = raw.map(RawValue::get) else { return Ok(Value::Null) };
        if let Some(known) = self.marks.get(text) {
            return Ok(known.clone());
        }
        let marks = pruned(&self.parse(raw)?);
        self.marks.insert(text.into(), marks.clone());
        Ok(marks)
    }

    pub fn parse_text(&mut self, text: &str) -> serde_json::Result<Value> {
        self.entries.clear();
        self.items.clear();
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let value = self.deserialize(&mut deserializer)?;
        deserializer.end().map(|()| value)
    }

    /// The one shared copy of this string.
    pub fn share(&mut self, text: &str) -> Text {
        self.strings.get(text).cloned().unwrap_or_else(|| {
            let text = Text::from(text);
            self.strings.insert(text.clone());
            text
        })
    }
}

impl<'de> DeserializeSeed<'de> for &mut Parser {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Parser {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(self.share(&value.to_string())))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(self.share(&value.to_string())))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(self.share(value)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let start = self.items.len();
        while let Some(item) = seq.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        Ok(Value::List(if self.items.len() == start {
            self.empty_list.clone()
        } else {
            self.items.drain(start..).collect()
        }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let start = self.entries.len();
        while let Some(Value::Text(key)) = map.next_key_seed(&mut *self)? {
            match map.next_value_seed(&mut *self)? {
                // This is how serde_json hands over the digits of a number that fits no integer.
                Value::Text(digits) if &*key == "$serde_json::private::Number" => return Ok(Value::Number(digits)),
                value => self.entries.push((key, value)),
            }
        }
        Ok(match &self.entries[start..] {
            [] => Value::Map(self.empty_map.clone()),
            // The engine writes an object's attributes in order.
            entries if entries.is_sorted_by(|a, b| key_order(&a.0, &b.0).is_lt()) => {
                Value::Map(self.entries.drain(start..).collect())
            }
            _ => Value::map(self.entries.split_off(start)),
        })
    }
}

/// The positions in a list of marks count, so only a map loses entries.
fn pruned(marks: &Value) -> Value {
    match marks {
        _ if !marks.any(&mut |mark| *mark == Value::Bool(true)) => Value::Null,
        Value::List(items) => Value::List(items.iter().map(pruned).collect()),
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, mark)| (key.clone(), pruned(mark)));
            Value::Map(entries.filter(|(_, mark)| *mark != Value::Null).collect())
        }
        _ => marks.clone(),
    }
}

/// The value that a string holds as JSON, if it is a list or a map.
pub fn parse_document(text: &str) -> Option<Value> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    Parser::default().parse_text(text).ok()
}

/// Words a parser's error without quoting the input. `is_plan` says whether the JSON is known to be a plan.
pub fn syntax_error(error: &serde_json::Error, is_plan: bool) -> InputError {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    // A type error quotes the value that it found, which may be a secret.
    let cause =
        if error.is_data() && !message.starts_with("missing field") { "a value has the wrong type" } else { message };
    let (line, column) = (error.line(), error.column());
    let cause = cause.into();
    if is_plan { InputError::Damaged { line, column, cause } } else { InputError::NotJson { line, column, cause } }
}
