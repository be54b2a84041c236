//! Attribute values, in which null, empty, unknown and sensitive are all distinct.

use super::path::is_identifier;
use super::{Path, Step};
use crate::sort::Sort;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::rc::Rc;

pub type Text = Rc<str>;

/// What stands in a string where a secret was.
pub const MASK: &str = "(sensitive)";

/// Cloning is cheap, and equal values are often one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// The digits as written, so that large numbers stay exact.
    Number(Text),
    Text(Text),
    List(Rc<[Value]>),
    /// Sorted by key.
    Map(Rc<[(Text, Value)]>),
    /// Known after apply.
    Unknown,
    /// A dropped secret. The number counts distinct secrets in order of reading, so it tells only equal from different.
    Secret(u32),
    /// A string with secrets cut out of it, numbered like [`Value::Secret`] by its original.
    Masked(Text, u32),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// Builds a map. Of two entries with one key, the first stays.
    pub fn map(mut entries: Vec<(Text, Value)>) -> Self {
        if !entries.is_sorted_by(|a, b| key_order(&a.0, &b.0).is_lt()) {
            entries.stable_sort_by(|a, b| key_order(&a.0, &b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        Self::Map(entries.into())
    }

    pub fn entries(&self) -> &[(Text, Value)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn find(&self, key: &str) -> Option<&Value> {
        /// Up to here, going by the keys' lengths is quicker than a search that must fetch each key that it tries.
        const MOST_SCANNED: usize = 64;
        let entries = self.entries();
        if entries.len() <= MOST_SCANNED {
            return entries.iter().find(|(name, _)| **name == *key).map(|(_, value)| value);
        }
        entries.binary_search_by(|(name, _)| key_order(name, key)).ok().map(|at| &entries[at].1)
    }

    /// The attribute, or null. Every attribute of an unknown value is unknown.
    pub fn get(&self, key: &str) -> &Value {
        if matches!(self, Self::Unknown) { self } else { self.find(key).unwrap_or(&Self::Null) }
    }

    /// The value at `steps`, or the unknown or secret that covers it, or null.
    pub fn at(&self, steps: &[Step]) -> &Value {
        steps.iter().fold(self, |value, step| match (value, step) {
            (Self::Unknown | Self::Secret(_), _) => value,
            (_, Step::Key(key)) => value.get(key),
            (_, Step::Index(index)) => value.items().get(*index).unwrap_or(&Self::Null),
        })
    }

    /// Every value at a dotted path that passes through lists. Attributes that are absent give nothing.
    pub fn select(&self, dotted: &str) -> Vec<&Value> {
        let mut found = Vec::new();
        self.visit_at(dotted, &mut |value| found.push(value));
        found
    }

    /// Calls `visit` with each value that [`Self::select`] would give.
    pub fn visit_at<'a>(&'a self, dotted: &str, visit: &mut dyn FnMut(&'a Value)) {
        let dot = dotted.bytes().position(|byte| byte == b'.');
        for holder in self.spread() {
            match (holder, dot) {
                (Self::Unknown, _) => visit(holder),
                (_, None) => {
                    if let Some(value) = holder.find(dotted) {
                        visit(value);
                    }
                }
                (_, Some(dot)) => {
                    if let Some(inner) = holder.find(&dotted[..dot]) {
                        inner.visit_at(&dotted[dot + 1..], visit);
                    }
                }
            }
        }
    }

    /// The items of a list, or the value itself.
    pub fn spread(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The strings at a dotted path, without empty ones.
    pub fn texts(&self, dotted: &str) -> Vec<&str> {
        let values = self.select(dotted).into_iter().flat_map(Value::spread);
        values.filter_map(Value::as_str).filter(|text| !text.is_empty()).collect()
    }

    /// The first string at a dotted path.
    pub fn first_text<'a>(&'a self, dotted: &str) -> Option<&'a str> {
        let text = |value: &'a Value| value.as_str().filter(|text| !text.is_empty());
        if !dotted.bytes().any(|byte| byte == b'.') {
            return text(self.find(dotted)?);
        }
        let mut first = None;
        self.visit_at(dotted, &mut |value| first = first.or_else(|| value.spread().iter().find_map(text)));
        first
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A string, or a number's digits.
    pub fn as_scalar(&self) -> Option<&str> {
        if let Self::Text(text) | Self::Number(text) = self { Some(text) } else { None }
    }

    /// Every string and number in here, without empty strings.
    pub fn scalars(&self) -> Vec<&str> {
        let mut found = Vec::new();
        self.for_each_leaf(&mut |leaf| found.extend(leaf.as_scalar().filter(|text| !text.is_empty())));
        found
    }

    /// Null, or a string, list or map with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// Empty, false or zero: what providers write for an attribute that was never set.
    pub fn is_unset(&self) -> bool {
        self.is_empty() || *self == Self::Bool(false) || matches!(self, Self::Number(digits) if &**digits == "0")
    }

    /// Whether `test` holds for any value in here that is not a list or map.
    pub fn any(&self, test: &mut impl FnMut(&Value) -> bool) -> bool {
        match self {
            Self::List(items) => items.iter().any(|item| item.any(test)),
            Self::Map(entries) => entries.iter().any(|(_, value)| value.any(test)),
            leaf => test(leaf),
        }
    }

    /// Calls `visit` with each value in here that is not a list or map.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut dyn FnMut(&'a Value)) {
        match self {
            Self::List(items) => {
                for item in items.iter() {
                    item.for_each_leaf(visit);
                }
            }
            Self::Map(entries) => {
                for (_, value) in entries.iter() {
                    value.for_each_leaf(visit);
                }
            }
            leaf => visit(leaf),
        }
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&mut |leaf| *leaf == Self::Unknown)
    }

    /// Calls `visit` with each string, number and secret, and the path to it.
    pub fn walk<'a>(&'a self, path: &mut Path, visit: &mut impl FnMut(&Path, &'a Value)) {
        let mut enter = |step: &dyn Fn() -> Step, value: &'a Value| {
            if !matches!(value, Self::Null | Self::Bool(_)) && !value.is_empty() {
                path.0.push(step());
                value.walk(path, visit);
                path.0.pop();
            }
        };
        match self {
            Self::List(items) => items.iter().enumerate().for_each(|(at, item)| enter(&|| Step::Index(at), item)),
            Self::Map(entries) => entries.iter().for_each(|(key, value)| enter(&|| Step::Key(key.clone()), value)),
            Self::Text(_) | Self::Number(_) | Self::Secret(_) | Self::Masked(..) => visit(path, self),
            _ => {}
        }
    }

    /// As JSON text. Unknown and sensitive values become the strings that stand for them.
    pub fn to_json(&self) -> String {
        let join = |parts: Vec<String>| parts.join(",");
        match self {
            Self::List(items) => format!("[{}]", join(items.iter().map(Value::to_json).collect())),
            Self::Map(entries) => {
                format!(
                    "{{{}}}",
                    join(entries.iter().map(|(key, value)| format!("{}:{}", quoted(key), value.to_json())).collect())
                )
            }
            Self::Unknown | Self::Secret(_) => quoted(&self.to_string()),
            _ => self.to_string(),
        }
    }

    /// Like `to_string`, but over several lines where one would be long. Null attributes are left out.
    pub fn pretty(&self) -> String {
        match self {
            Self::Text(text) => quoted(text),
            Self::List(_) | Self::Map(_) => {
                let mut out = String::new();
                self.write_pretty(&mut out, 0);
                out
            }
            _ => self.to_string(),
        }
    }

    fn write_pretty(&self, out: &mut String, depth: usize) {
        let mut leaves = 0;
        let several = self.any(&mut |_| {
            leaves += 1;
            leaves > 4
        });
        let line = if several { String::new() } else { self.to_string() };
        let indent = "  ".repeat(depth);
        match self {
            Self::List(items) if several || line.len() > 60 => {
                out.push_str("[\n");
                for item in items.iter() {
                    out.extend([&indent, "  "]);
                    item.write_pretty(out, depth + 1);
                    out.push_str(",\n");
                }
                out.extend([&indent, "]"]);
            }
            Self::Map(entries) if several || line.len() > 60 => {
                out.push_str("{\n");
                for (key, value) in entries.iter().filter(|(_, value)| *value != Self::Null) {
                    out.extend([&indent, "  ", &key_text(key), " = "]);
                    value.write_pretty(out, depth + 1);
                    out.push('\n');
                }
                out.extend([&indent, "}"]);
            }
            _ => out.push_str(&line),
        }
    }
}

/// The order of strings. Names are short and differ early, and for those this loop is quicker than a call of `memcmp`.
pub fn key_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut at = 0;
    while at < a.len() && at < b.len() {
        if a[at] != b[at] {
            return a[at].cmp(&b[at]);
        }
        at += 1;
    }
    a.len().cmp(&b.len())
}

fn key_text(key: &str) -> String {
    if is_identifier(key) { key.into() } else { quoted(key) }
}

/// A string in quotes, with the escapes that HCL and JSON share.
pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    _ = write_quoted(text, &mut out);
    out
}

fn write_quoted(text: &str, out: &mut dyn Write) -> fmt::Result {
    out.write_char('"')?;
    let mut done = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| matches!(c, '"' | '\\') || c.is_control()) {
        out.write_str(&text[done..at])?;
        done = at + c.len_utf8();
        match c {
            '"' | '\\' => write!(out, "\\{c}"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            _ => write!(out, "\\u{:04x}", c as u32),
        }?;
    }
    out.write_str(&text[done..])?;
    out.write_char('"')
}

/// A string as HCL source, in which nothing is interpolated.
pub fn literal(text: &str) -> String {
    quoted(text).replace("${", "$${").replace("%{", "%%{")
}

/// One line, as HCL writes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(digits) => f.write_str(digits),
            Self::Text(text) | Self::Masked(text, _) => write_quoted(text, f),
            Self::Unknown => f.write_str("(known after apply)"),
            Self::Secret(_) => f.write_str(MASK),
            Self::List(items) => {
                f.write_char('[')?;
                for (at, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if at == 0 { "" } else { ", " })?;
                }
                f.write_char(']')
            }
            Self::Map(entries) if entries.is_empty() => f.write_str("{}"),
            Self::Map(entries) => {
                for (at, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{} = {value}", if at == 0 { "{ " } else { ", " }, key_text(key))?;
                }
                f.write_str(" }")
            }
        }
    }
}
