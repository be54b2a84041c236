//! Paths to attributes inside a value.

use super::{Text, quoted};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Step {
    Key(Text),
    Index(usize),
}

/// Prints as HCL writes it: `disk[0].size`, `tags["a b"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// The top-level attribute or nested block.
    pub fn root(&self) -> &str {
        match self.0.first() {
            Some(Step::Key(key)) => key,
            _ => "",
        }
    }

    /// The innermost name.
    pub fn last_key(&self) -> &str {
        self.keys().next_back().unwrap_or_default()
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(&**key) } else { None })
    }

    /// Whether it leads to an attribute of a nested block.
    pub fn is_in_block(&self) -> bool {
        matches!(self.0[..], [_, Step::Index(_), Step::Key(_), ..])
    }

    /// As the catalog writes it, without list indexes.
    pub fn dotted(&self) -> String {
        Vec::from_iter(self.keys()).join(".")
    }

    /// Whether this is the catalog's `dotted` path, which leaves out list indexes.
    pub fn is(&self, dotted: &str) -> bool {
        dotted.starts_with(self.root()) && self.keys().eq(dotted.split('.'))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) if !is_identifier(key) => write!(f, "[{}]", quoted(key))?,
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}
