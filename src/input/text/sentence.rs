//! What the engine and its wrappers say outside any resource.

use super::atlantis;
use super::counts::ChangeCounts;
use crate::plan::Engine;

#[derive(Clone, Copy, PartialEq)]
pub enum Sentence {
    /// The start of `init`.
    Initializing,
    /// Taking the lock or reading a data source, which an apply does too.
    Preparing,
    /// The heading of a project in a bot's comment.
    Section,
    DriftStart,
    /// The words under the drift, which also tell whether a plan of changes follows.
    DriftEnd {
        is_refresh_only: bool,
    },
    /// The words above the list of symbols.
    Legend,
    Heading {
        engine: Engine,
        has_failed: bool,
    },
    /// The heading of the actions that were asked for on the command line.
    Invoking,
    /// The comment above the actions that the change before it triggers.
    Triggers {
        when: &'static str,
    },
    Totals(ChangeCounts),
    NoChanges,
    Outputs,
    /// The words under outputs when nothing else changes.
    OnlyOutputs,
    /// The advice after a plan on how to apply it.
    Advice,
    Targeted,
    Failed,
    /// The first line of a diagnostic, of whatever program.
    Error,
    Applying,
    Applied,
}

const STARTS: [(&str, Sentence); 28] = [
    ("Initializing the backend", Sentence::Initializing),
    ("Initializing modules", Sentence::Initializing),
    ("Initializing provider plugins", Sentence::Initializing),
    ("Acquiring state lock", Sentence::Preparing),
    ("Refreshing Terraform state in-memory", Sentence::Preparing),
    ("Note: Objects have changed outside of", Sentence::DriftStart),
    ("Unless you have made equivalent changes", Sentence::DriftEnd { is_refresh_only: false }),
    ("This is a refresh-only plan", Sentence::DriftEnd { is_refresh_only: true }),
    ("Terraform used the selected providers", Sentence::Legend),
    ("OpenTofu used the selected providers", Sentence::Legend),
    ("An execution plan has been generated", Sentence::Legend),
    ("Terraform will invoke the following action", Sentence::Invoking),
    ("# Actions to be invoked before", Sentence::Triggers { when: "before" }),
    ("# Actions to be invoked after", Sentence::Triggers { when: "after" }),
    ("Changes to Outputs:", Sentence::Outputs),
    ("You can apply this plan to save these new output", Sentence::OnlyOutputs),
    ("Saved the plan to:", Sentence::Advice),
    ("This plan was saved to:", Sentence::Advice),
    ("To perform exactly these actions", Sentence::Advice),
    ("Note: You didn't use the -out option", Sentence::Advice),
    ("**Plan Error", Sentence::Failed),
    ("**Plan Failed", Sentence::Failed),
    ("Planning failed", Sentence::Failed),
    ("Error: ", Sentence::Error),
    ("Do you want to perform", Sentence::Applying),
    ("Do you really want to destroy", Sentence::Applying),
    ("Apply complete!", Sentence::Applied),
    ("Destroy complete!", Sentence::Applied),
];

const ANYWHERE: [(&str, Sentence); 7] = [
    ("Resource targeting is in effect", Sentence::Targeted),
    ("This is a partial plan", Sentence::Targeted),
    (": Reading...", Sentence::Preparing),
    (": Creating...", Sentence::Applying),
    (": Destroying...", Sentence::Applying),
    (": Modifying...", Sentence::Applying),
    (": Importing...", Sentence::Applying),
];

impl Sentence {
    pub fn parse(line: &str) -> Option<Self> {
        let text = without_box(line);
        if let Some((_, sentence)) = STARTS.iter().find(|(start, _)| text.starts_with(start)) {
            return Some(*sentence);
        }
        if let Some(totals) = ChangeCounts::parse(text) {
            return Some(Self::Totals(totals));
        }
        if says_unchanged(text) {
            return Some(Self::NoChanges);
        }
        if atlantis::is_title(text) {
            return Some(if text.starts_with("Ran Plan") { Self::Section } else { Self::Applying });
        }
        if text.starts_with("### ") && atlantis::project(text).is_some() {
            return Some(Self::Section);
        }
        // A value can quote any of the rest.
        if text.starts_with('"') || text.contains(" = ") {
            return None;
        }
        let has_failed = text.contains("planned the following actions");
        if has_failed || text.contains("will perform the following actions") {
            let engine = if text.contains("OpenTofu") { Engine::OpenTofu } else { Engine::Terraform };
            return Some(Self::Heading { engine, has_failed });
        }
        ANYWHERE.iter().find(|(words, _)| text.contains(words)).map(|(_, sentence)| *sentence)
    }
}

/// A line of a diagnostic without the box that coloured output draws around it, and which some consoles garble.
pub fn without_box(line: &str) -> &str {
    ["â”‚", "Γöé"].iter().find_map(|bar| line.strip_prefix(bar)).unwrap_or(line).trim_start_matches(['│', '|', ' '])
}

/// If this line has a sentence that only plans have, what stands in front of it.
pub fn before(line: &str) -> Option<&str> {
    let starts = [
        "Terraform will perform the",
        "OpenTofu will perform the",
        "Changes to Outputs:",
        "No changes. ",
        "Plan: ",
        "Planning failed. ",
        "Note: Objects have changed",
    ];
    let at = starts.iter().filter(|start| line.contains(**start)).find_map(|start| line.find(start))?;
    Sentence::parse(&line[at..]).map(|_| &line[..at])
}

fn says_unchanged(text: &str) -> bool {
    text.strip_prefix("No changes. ").is_some_and(|rest| {
        ["Your infra", "Infrastructure is", "No objects"].iter().any(|start| rest.starts_with(start))
    })
}
