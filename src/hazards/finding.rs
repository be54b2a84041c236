//! What a rule reports.

use super::Rule;
use crate::catalog::Severity;
use crate::plan::{Resource, ResourceId};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// False when it rests on an assumed edge, or on a value that the input hides.
    pub certain: bool,
    /// The change that causes it.
    pub subject: ResourceId,
    /// The subject's address, or its block's for a finding about the whole block.
    pub address: String,
    pub related: Vec<ResourceId>,
    /// Users and contents that are not in the plan.
    pub outside: Vec<String>,
    /// What is wrong, in one sentence. In all of a finding's sentences, a value from the plan stands in double
    /// quotes, which is how a link without values finds it.
    pub message: String,
    pub at_apply: String,
    pub evidence: Vec<Evidence>,
    pub fix: String,
    /// Configuration or commands to copy.
    pub snippet: String,
    pub fingerprint: String,
    pub waiver: Option<Waiver>,
    pub live: Option<Live>,
}

/// A fact about one resource that a finding rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub resource: ResourceId,
    /// Empty for a fact about order.
    pub attribute: String,
    /// The attribute's value, or the fact in words.
    pub text: String,
    /// The resource that the value names, or at the other end of the edge.
    pub other: Option<ResourceId>,
}

/// Why a finding does not fail the gate, though it is still shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Waiver {
    Accepted,
    Silenced(String),
}

/// What a live platform said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Live {
    pub state: LiveState,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LiveState {
    Clear,
    Unknown,
    Confirmed,
}

impl LiveState {
    pub fn name(self) -> &'static str {
        ["clear", "unknown", "confirmed"][self as usize]
    }
}

impl Waiver {
    pub fn words(&self) -> String {
        match self {
            Self::Accepted => "accepted".into(),
            Self::Silenced(reason) => format!("silenced: {reason}"),
        }
    }
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, subject: ResourceId, address: &str, message: String) -> Self {
        Self {
            rule,
            severity,
            certain: true,
            subject,
            address: address.into(),
            related: Vec::new(),
            outside: Vec::new(),
            message,
            at_apply: String::new(),
            evidence: Vec::new(),
            fix: String::new(),
            snippet: String::new(),
            fingerprint: String::new(),
            waiver: None,
            live: None,
        }
    }

    /// The severity that counts for the verdict and the gate.
    pub fn weight(&self) -> Option<Severity> {
        self.waiver.is_none().then_some(self.severity)
    }

    /// Whether `related` are objects that vanish though the plan keeps them.
    pub fn lists_casualties(&self) -> bool {
        self.rule == Rule::HiddenCascade
    }
}

impl Evidence {
    /// The old value of an attribute, if the input shows one.
    pub fn attribute(id: ResourceId, resource: &Resource, dotted: &str) -> Option<Self> {
        let value = resource.before.select(dotted).into_iter().next()?;
        Some(Self { resource: id, attribute: dotted.into(), text: super::words::brief(value), other: None })
    }

    pub fn fact(resource: ResourceId, text: String, other: Option<ResourceId>) -> Self {
        Self { resource, attribute: String::new(), text, other }
    }
}

/// Eight hex digits that stand for these parts.
pub fn fingerprint<S: AsRef<str>>(parts: impl IntoIterator<Item = S>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part.as_ref());
        hash.update([0]);
    }
    hash.finalize().iter().take(4).map(|byte| format!("{byte:02x}")).collect()
}
