//! Finds declarations and their references in HCL's JSON syntax (`.tf.json`).

use super::hcl::template_references;
use super::module::{Declaration, Item};
use crate::input::json::Parser;
use crate::plan::config::Reference;
use crate::plan::{Text, Value, quoted};

/// On failure, gives the line.
pub fn parse(text: &str) -> Result<Vec<Declaration>, usize> {
    let root = Parser::default().parse_text(text).map_err(|error| error.line())?;
    let mut found = Vec::new();
    for (kind, value) in members(&root) {
        let label_count = match &**kind {
            "resource" | "data" | "ephemeral" => 2,
            "module" | "output" | "variable" | "provider" => 1,
            "locals" => 0,
            _ => continue,
        };
        let mut blocks = vec![(Vec::new(), value)];
        for _ in 0..label_count {
            let labelled = blocks.iter().flat_map(|(labels, value)| {
                members(value).map(|(label, inner)| ([labels.as_slice(), &[label.to_string()]].concat(), inner))
            });
            blocks = labelled.collect();
        }
        for (labels, value) in blocks {
            let line = line_of(text, kind, &labels);
            for body in value.spread() {
                found.push(Declaration {
                    kind: kind.to_string(),
                    labels: labels.clone(),
                    line,
                    items: items(body, "").ok_or(line)?,
                });
            }
        }
    }
    Ok(found)
}

/// At any level, a list of objects stands for one object with all their members.
fn members(value: &Value) -> impl Iterator<Item = (&Text, &Value)> {
    value.spread().iter().flat_map(Value::entries).filter(|(key, _)| &**key != "//").map(|(key, value)| (key, value))
}

/// Finds each label as a key after the one before it.
fn line_of(text: &str, kind: &str, labels: &[String]) -> usize {
    let mut at = 0;
    for key in std::iter::once(kind).chain(labels.iter().map(String::as_str)).map(quoted) {
        let is_key = |(found, _): &(usize, &str)| text[at + found + key.len()..].trim_start().starts_with(':');
        at += text[at..].match_indices(&key).find(is_key).map_or(0, |(found, _)| found);
    }
    1 + text[..at].matches('\n').count()
}

fn items(body: &Value, prefix: &str) -> Option<Vec<Item>> {
    let mut found = Vec::new();
    for (name, value) in members(body) {
        match &**name {
            "lifecycle" if prefix.is_empty() => found.extend(items(value, "lifecycle.")?),
            "dynamic" => found.extend(items(value, "")?),
            _ => {
                let name = format!("{prefix}{name}");
                // These lists hold bare expressions, where every other string is a template.
                let references = if name == "depends_on" || name == "lifecycle.replace_triggered_by" {
                    let expressions = value.spread().iter().filter_map(Value::as_str);
                    expressions
                        .map(|text| {
                            template_references(&if text.starts_with("${") {
                                text.into()
                            } else {
                                format!("${{{text}}}")
                            })
                        })
                        .collect::<Option<Vec<_>>>()?
                        .concat()
                } else {
                    references(value)?
                };
                let words = if Item::has_words(&name) { words(value) } else { Vec::new() };
                found.push(Item { name, references, words });
            }
        }
    }
    Some(found)
}

fn references(value: &Value) -> Option<Vec<Reference>> {
    let mut found = value.as_str().map_or(Some(Vec::new()), template_references)?;
    for item in value.items() {
        found.extend(references(item)?);
    }
    for (key, item) in value.entries().iter().filter(|(key, _)| &**key != "//") {
        found.extend([template_references(key)?, references(item)?].concat());
    }
    Some(found)
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Map(pairs) => {
            pairs.iter().filter_map(|(inner, outer)| Some(format!("{inner}={}", outer.as_str()?))).collect()
        }
        Value::Text(text) => vec![text.to_string()],
        _ => vec![value.to_string()],
    }
}
