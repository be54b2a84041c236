//! The facts that a finding rests on.

use super::Foreign;
use crate::analysis::LeavingDisk;
use crate::analysis::diff::Difference;
use crate::analysis::links::Hold;
use crate::plan::{ResourceId, Value, quoted};
use crate::words::{Message, clip, code, message, value};

/// The most characters of one value that evidence shows. The change's own rows have all of it.
const BRIEF: usize = 160;

/// One fact about one resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub resource: ResourceId,
    /// `None` for a fact about the whole resource, such as its place in the order.
    pub attribute: Option<String>,
    pub fact: Fact,
    /// The resource that the value names, or at the other end of the edge.
    pub other: Option<ResourceId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// The attribute has this value before the apply.
    Holds(Value),
    Changes(Edit),
    /// The attribute's change forces the replacement.
    Forces(Edit),
    /// Anything that no value shows. A link brings every fact in this form.
    Stated(Message),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub before: Value,
    pub after: Value,
}

impl Evidence {
    pub fn new(resource: ResourceId, attribute: impl ToString, fact: Fact) -> Self {
        Self { resource, attribute: Some(attribute.to_string()), fact, other: None }
    }

    /// A fact about the whole resource.
    pub fn stated(resource: ResourceId, sentence: Message) -> Self {
        Self { resource, attribute: None, fact: Fact::Stated(sentence), other: None }
    }

    /// The attribute by which one resource holds another.
    pub fn of_hold(hold: &Hold) -> Self {
        Self::new(hold.holder, &hold.path, Fact::Holds(hold.value.clone())).about(hold.held)
    }

    pub fn of_foreign(foreign: &Foreign) -> Self {
        Self::stated(foreign.of, message![foreign.name(), " names it in ", code(&foreign.attribute), "."])
    }

    pub fn of_difference(resource: ResourceId, difference: &Difference) -> Self {
        Self::new(resource, &difference.path, Fact::Changes(Edit::new(&difference.before, &difference.after)))
    }

    /// How the disk's label shows that it leaves.
    pub fn of_disk(disk: &LeavingDisk<'_>) -> Self {
        let attribute = format!("{}[{}].{}", disk.layout.list, disk.position, disk.layout.label_path());
        let new = disk.new_label.map_or("gone".into(), |label| value(quoted(label)));
        Self::new(disk.machine, attribute, Fact::Stated(message![value(quoted(disk.old_label)), " → ", new]))
    }

    pub fn about(self, other: ResourceId) -> Self {
        Self { other: Some(other), ..self }
    }
}

impl Fact {
    /// What follows the attribute's name.
    pub fn message(&self) -> Message {
        match self {
            Self::Holds(held) => brief(held),
            Self::Changes(edit) => edit.message(),
            Self::Forces(edit) if edit.is_nested() => message!["forces the replacement"],
            Self::Forces(edit) => message![edit.message(), ", which forces the replacement"],
            Self::Stated(message) => message.clone(),
        }
    }
}

impl Edit {
    pub fn new(before: &Value, after: &Value) -> Self {
        Self { before: before.clone(), after: after.clone() }
    }

    fn is_nested(&self) -> bool {
        [&self.before, &self.after].iter().any(|side| matches!(side, Value::List(_) | Value::Map(_)))
    }

    fn message(&self) -> Message {
        message![brief(&self.before), " → ", brief(&self.after)]
    }
}

/// A value on one short line. An object's unset attributes are left out.
fn brief(whole: &Value) -> Message {
    let line = match whole {
        Value::Map(entries) => {
            Value::Map(entries.iter().filter(|(_, item)| !item.is_unset()).take(BRIEF).cloned().collect()).to_string()
        }
        // Thousands of findings can quote one long text.
        Value::Text(text) => quoted(&clip(text, BRIEF)),
        _ => whole.to_string(),
    };
    value(clip(&line, BRIEF))
}
