//! Parses JSON into values, sharing equal strings: a plan repeats its keys and ids thousands of times.

use super::raw::Raw;
use crate::input::InputError;
use crate::plan::{Text, Value};
use rustc_hash::FxHashSet;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

#[derive(Default)]
pub struct Parser {
    strings: FxHashSet<Text>,
    /// The unfinished maps, innermost last. One stack saves growing a vector for each.
    entries: Vec<(Text, Value)>,
}

impl Parser {
    pub fn parse(&mut self, raw: Raw<'_>) -> Result<Value, InputError> {
        let Some(raw) = raw else { return Ok(Value::Null) };
        self.parse_text(raw.get()).map_err(|error| {
            if error.to_string().starts_with("recursion limit") {
                InputError::TooDeep
            } else {
                super::syntax_error(&error, true)
            }
        })
    }

    /// Parses a tree of `true` marks, skipping the usual one that has none.
    pub fn marks(&mut self, raw: Raw<'_>) -> Result<Value, InputError> {
        self.parse(raw.filter(|raw| raw.get().contains("true")))
    }

    pub fn parse_text(&mut self, text: &str) -> serde_json::Result<Value> {
        self.entries.clear();
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let value = self.deserialize(&mut deserializer)?;
        deserializer.end().map(|()| value)
    }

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
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Value::List(items.into()))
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
        Ok(Value::map(self.entries.split_off(start)))
    }
}

/// Puts unknowns where `after_unknown` marks them. The engine leaves those out of `after`, or writes null.
pub fn with_unknowns(value: &Value, marks: &Value) -> Value {
    match marks {
        Value::Bool(true) => Value::Unknown,
        _ if !marks.any(&mut |mark| *mark == Value::Bool(true)) => value.clone(),
        Value::List(marks) => {
            let pairs = (0..marks.len().max(value.items().len())).map(|at| (value.items().get(at), marks.get(at)));
            Value::List(
                pairs
                    .map(|(item, mark)| with_unknowns(item.unwrap_or(&Value::Null), mark.unwrap_or(&Value::Null)))
                    .collect(),
            )
        }
        _ => {
            let known = value.entries().iter().map(|(key, item)| (key.clone(), with_unknowns(item, marks.get(key))));
            let absent = marks.entries().iter().filter(|(key, _)| value.find(key).is_none());
            let absent = absent.map(|(key, mark)| (key.clone(), with_unknowns(&Value::Null, mark)));
            Value::map(known.chain(absent.filter(|(_, item)| *item != Value::Null)).collect())
        }
    }
}
