//! Why input is refused, and what to do next. No message quotes the input, which may hold secrets.

use super::limits;

const MAKE: &str = "Make one with: terraform plan -out=tfplan && terraform show -json tfplan > plan.json";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("The input is empty, so there is no plan to review. {MAKE}")]
    Empty,
    #[error("The plan is truncated: {0}. Reviewing a part would hide changes, so get the whole of it. {MAKE}")]
    Truncated(String),
    #[error("The plan's JSON is damaged at line {line}, column {column}: {cause}. {MAKE}")]
    Damaged { line: usize, column: usize, cause: String },
    #[error("This is not a plan: it looks like JSON, but at line {line}, column {column}: {cause}. {MAKE}")]
    NotJson { line: usize, column: usize, cause: String },
    #[error("The plan text cannot be read at line {0}. Paste it as it was printed, or use JSON. {MAKE}")]
    DamagedText(usize),
    #[error(
        "The plan text is truncated or edited: its last line counts {stated}, but the text holds {read}. \
         Get the whole of it. {MAKE}"
    )]
    Totals { stated: String, read: String },
    #[error("This is state, which describes what exists, not a plan. `show -json` needs the plan file's name. {MAKE}")]
    State,
    #[error(
        "This is the event stream of `plan -json` or `apply -json`, which has no values or dependencies. \
         The plan itself comes from `show -json`. {MAKE}"
    )]
    EventStream,
    #[error("This is configuration source, not a plan of it. {MAKE}")]
    Configuration,
    #[error("This plan text is from Terraform 0.11 or older. Plan with 0.12 or later. {MAKE}")]
    OldText,
    #[error("Planning failed, so this text holds no plan. Fix the error that it reports. {MAKE}")]
    PlanningFailed,
    #[error("This plan has format version {0}, and this release reads 0.1 to 1.x. Use a newer planscope.")]
    FormatVersion(String),
    #[error("This is JSON from line 1, column 1, but not a plan: it has no resource_changes or planned_values. {MAKE}")]
    OtherJson,
    #[error("This is not a plan: from line 1, column 1 to the end, there is neither plan JSON nor plan text. {MAKE}")]
    Unrecognised,
    #[error(
        "This is a saved plan, which only the engine can turn into a readable plan. \
         Run this in its folder, and add the result: terraform show -json tfplan > plan.json"
    )]
    SavedPlanAlone,
    #[error("This saved plan is encrypted, so only OpenTofu can read it. Run: tofu show -json tfplan > plan.json")]
    Encrypted,
    #[error("This saved plan only points to a remote run. Run: terraform show -json tfplan > plan.json")]
    RemotePointer,
    #[error("This is not a saved plan that can be read: {0}. Use the file that `terraform plan -out=tfplan` writes.")]
    BadArchive(String),
    #[error("The saved plan belongs to another plan: {0}. Use the file that the JSON was made from.")]
    OtherPlan(String),
    #[error("The gzip data is truncated or damaged. Get the file again, or unpack it first.")]
    BadGzip,
    #[error("{0} is over the limit of {1} MB. Split the configuration, or plan a part of it with -target.")]
    TooLarge(&'static str, usize),
    #[error("The plan is over the limit of {} resources. Plan a part of it with -target.", limits::RESOURCES)]
    TooManyResources,
    #[error("The plan's values are nested deeper than the limit of {} levels. {MAKE}", limits::NESTING)]
    TooDeep,
}

impl InputError {
    pub fn too_large(what: &'static str, limit: usize) -> Self {
        Self::TooLarge(what, limit >> 20)
    }

    /// Whether a plan was recognised, so that no other reading of the input should be tried.
    pub(super) fn is_about_a_plan(&self) -> bool {
        !matches!(self, Self::State | Self::EventStream | Self::OtherJson | Self::NotJson { .. } | Self::Configuration)
    }
}

pub(super) fn is_event_stream(text: &str) -> bool {
    text.contains("\"@level\"") && text.contains("\"@message\"")
}

/// Names what a text that holds no plan is.
pub(super) fn identify(text: &str) -> InputError {
    let lines = || text.lines().take(20_000).map(super::log::plain);
    let any = |test: fn(&str) -> bool| lines().any(|line| test(line.trim()));
    if is_event_stream(text) {
        InputError::EventStream
    } else if any(is_old_plan_line) {
        InputError::OldText
    } else if any(|line| line.contains("Planning failed") || line.trim_start_matches(['│', ' ']).starts_with("Error: "))
    {
        InputError::PlanningFailed
    } else if any(|line| line.starts_with("# ") && line.ends_with(':')) && any(|line| line.starts_with("resource \"")) {
        InputError::State
    } else if any(|line| {
        let opens = [
            "resource \"",
            "module \"",
            "variable \"",
            "provider \"",
            "data \"",
            "output \"",
            "terraform {",
            "locals {",
        ];
        opens.iter().any(|open| line.starts_with(open)) && line.contains('{')
    }) {
        InputError::Configuration
    } else {
        InputError::Unrecognised
    }
}

/// Before 0.12 a change was a marker and a bare address, with `name: "old" => "new"` lines under it.
pub(super) fn is_old_plan_line(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let marked = matches!(words.next(), Some("+" | "-" | "~" | "-/+" | "<="));
    let address =
        words.next().and_then(crate::plan::Address::parse).is_some_and(|address| address.kind().contains('_'));
    (marked && address && words.next().is_none_or(|word| word.starts_with('('))) || line.ends_with("<computed>")
}
