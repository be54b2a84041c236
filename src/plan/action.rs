//! What a plan does to an object, and the reason that Terraform gives.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Unchanged,
    Create,
    Read,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    Forget,
    ForgetThenCreate,
    CreateThenForget,
    /// A list of actions from a newer engine, kept as it is.
    Other(Vec<String>),
}

const KNOWN: [(Action, &[&str]); 10] = [
    (Action::Unchanged, &["no-op"]),
    (Action::Create, &["create"]),
    (Action::Read, &["read"]),
    (Action::Update, &["update"]),
    (Action::Delete, &["delete"]),
    (Action::DeleteThenCreate, &["delete", "create"]),
    (Action::CreateThenDelete, &["create", "delete"]),
    (Action::Forget, &["forget"]),
    (Action::ForgetThenCreate, &["forget", "create"]),
    (Action::CreateThenForget, &["create", "forget"]),
];

impl Action {
    pub fn from_names<S: AsRef<str>>(names: &[S]) -> Self {
        let names = || names.iter().map(AsRef::as_ref);
        let known = KNOWN.into_iter().find(|(_, known)| known.iter().copied().eq(names()));
        known.map_or_else(|| Self::Other(names().map(String::from).collect()), |(action, _)| action)
    }

    /// Terraform's own list.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Other(names) => names.iter().map(String::as_str).collect(),
            _ => KNOWN.into_iter().find(|(action, _)| action == self).map_or_else(Vec::new, |(_, names)| names.into()),
        }
    }

    pub fn destroys(&self) -> bool {
        matches!(self, Self::Delete | Self::DeleteThenCreate | Self::CreateThenDelete) || self.also("delete")
    }

    pub fn creates(&self) -> bool {
        *self == Self::Create || self.replaces() || self.also("create")
    }

    pub fn forgets(&self) -> bool {
        matches!(self, Self::Forget | Self::ForgetThenCreate | Self::CreateThenForget) || self.also("forget")
    }

    /// Whether a new object takes the place of an old one.
    pub fn replaces(&self) -> bool {
        matches!(
            self,
            Self::DeleteThenCreate | Self::CreateThenDelete | Self::ForgetThenCreate | Self::CreateThenForget
        )
    }

    pub fn updates(&self) -> bool {
        *self == Self::Update || self.also("update")
    }

    fn also(&self, name: &str) -> bool {
        matches!(self, Self::Other(names) if names.iter().any(|other| other == name))
    }
}

/// An `action_reason`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Tainted,
    Requested,
    Triggered,
    CannotUpdate,
    NoResourceConfig,
    NoModule,
    WrongRepetition,
    CountIndex,
    EachKey,
    NoMoveTarget,
    Disabled,
    ConfigUnknown,
    DependencyPending,
    CheckNested,
    Other(String),
}

const REASONS: [(Reason, &str, &str); 14] = [
    (Reason::Disabled, "delete_because_enabled_false", "its enabled argument is false"),
    (Reason::Tainted, "replace_because_tainted", "it is tainted: an earlier create failed, or someone marked it"),
    (Reason::Requested, "replace_by_request", "the plan was made with -replace for it"),
    (Reason::Triggered, "replace_by_triggers", "something in its replace_triggered_by changes"),
    (Reason::CannotUpdate, "replace_because_cannot_update", "the provider cannot make this change in place"),
    (Reason::NoResourceConfig, "delete_because_no_resource_config", "it is no longer in the configuration"),
    (Reason::NoModule, "delete_because_no_module", "its module instance is no longer in the configuration"),
    (Reason::WrongRepetition, "delete_because_wrong_repetition", "its block gained, lost or swapped count or for_each"),
    (Reason::CountIndex, "delete_because_count_index", "its index is out of range for count"),
    (Reason::EachKey, "delete_because_each_key", "its key is no longer in for_each"),
    (Reason::NoMoveTarget, "delete_because_no_move_target", "it was moved to an address that is not configured"),
    (Reason::ConfigUnknown, "read_because_config_unknown", "its arguments are not known until apply"),
    (Reason::DependencyPending, "read_because_dependency_pending", "it depends on something with pending changes"),
    (Reason::CheckNested, "read_because_check_nested", "it is in a check block, which is read again at apply"),
];

impl Reason {
    pub fn from_name(name: &str) -> Self {
        let known = REASONS.into_iter().find(|(_, known, _)| *known == name);
        known.map_or_else(|| Self::Other(name.into()), |(reason, ..)| reason)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Other(name) => name,
            _ => REASONS.into_iter().find(|(reason, ..)| reason == self).map_or("", |(_, name, _)| name),
        }
    }

    /// The reason as a clause that can follow "because".
    pub fn words(&self) -> String {
        let known = REASONS.into_iter().find(|(reason, ..)| reason == self);
        known.map_or_else(|| format!("the plan says: {}", self.name().replace('_', " ")), |(.., words)| words.into())
    }
}
