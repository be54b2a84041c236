//! The user's config file: protected patterns, extra catalog entries and silenced rules.

use super::{Finding, Rule, Waiver};
use crate::catalog::{Entries, Entry};
use serde::Deserialize;
use std::collections::BTreeMap;

/// What a team tells planscope beside the plan. docs/configuration.md gives the file's format.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) catalog: Entries,
    protect: Vec<String>,
    silence: Vec<(Rule, Silence)>,
    accepted: Vec<String>,
}

/// A config file that cannot be used, with the position and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("The config file cannot be used: {0}")]
pub struct SettingsError(String);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    protect: Vec<String>,
    silence: Vec<Silence>,
    catalog: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Silence {
    rule: String,
    address: Option<String>,
    reason: String,
}

impl Settings {
    /// Reads a config file.
    pub fn parse(toml: &str) -> Result<Self, SettingsError> {
        let file: File = toml::from_str(toml).map_err(|error: toml::de::Error| {
            let line = 1 + error
                .span()
                .and_then(|span| toml.get(..span.start))
                .map_or(0, |before| before.matches('\n').count());
            SettingsError(format!("line {line}: {}", error.message()))
        })?;
        let check = |silence: Silence| match Rule::named(&silence.rule) {
            None => Err(SettingsError(format!(
                "there is no rule `{}`; the rules are {}",
                silence.rule,
                Rule::ALL.map(Rule::name).join(", ")
            ))),
            Some(_) if silence.reason.trim().is_empty() => {
                Err(SettingsError(format!("give a reason for silencing `{}`", silence.rule)))
            }
            Some(rule) => Ok((rule, silence)),
        };
        let silence = file.silence.into_iter().map(check).collect::<Result<_, _>>()?;
        Ok(Self { catalog: Entries::new(file.catalog), protect: file.protect, silence, accepted: Vec::new() })
    }

    /// Whether `text` is meant as a config file, whether or not it is a valid one.
    pub(crate) fn is_config(text: &str) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.is_some_and(|line| {
            ["protect ", "protect=", "[[silence]]", "silence ", "[catalog"].iter().any(|start| line.starts_with(start))
        })
    }

    /// Lets the finding with this fingerprint through the gate. It stays visible.
    pub fn accept(&mut self, fingerprint: &str) {
        self.accepted.push(fingerprint.trim().to_ascii_lowercase());
    }

    pub(crate) fn accepted(&self) -> &[String] {
        &self.accepted
    }

    /// The first pattern that protects an object.
    pub(crate) fn protection(&self, address: &crate::plan::Address, kind: &str) -> Option<&str> {
        self.protect.iter().map(String::as_str).find(|pattern| {
            matches(pattern, kind) || covers(pattern, address.as_str()) || covers(pattern, address.block())
        })
    }

    pub(crate) fn silences(&self, finding: &Finding) -> bool {
        self.silence_of(finding).is_some()
    }

    fn silence_of(&self, finding: &Finding) -> Option<&Silence> {
        let address = crate::plan::Address::lenient(&finding.address);
        let applies = |pattern: &str| {
            matches(pattern, address.kind()) || covers(pattern, address.as_str()) || covers(pattern, address.block())
        };
        self.silence
            .iter()
            .find(|(rule, silence)| *rule == finding.rule && silence.address.as_deref().is_none_or(applies))
            .map(|(_, silence)| silence)
    }

    pub(crate) fn waiver(&self, finding: &Finding) -> Option<Waiver> {
        let silenced = self.silence_of(finding).map(|silence| Waiver::Silenced(silence.reason.clone()));
        silenced.or_else(|| self.accepted.contains(&finding.fingerprint).then_some(Waiver::Accepted))
    }
}

/// Whether a pattern matches an address, or a module or block that it is in.
fn covers(pattern: &str, address: &str) -> bool {
    matches(pattern, address) || matches(&format!("{pattern}.*"), address) || matches(&format!("{pattern}[*"), address)
}

/// `*` is the only special character, since addresses are full of the brackets that glob syntax would claim.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |rest, part| rest.split_once(part).map(|(_, after)| after)))
        .is_some()
}
