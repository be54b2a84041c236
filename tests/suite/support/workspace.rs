//! A folder in which a real engine plans and applies. Only built-in resources are used, so nothing leaves the machine.

use super::{Pairs, Run, list, run, text};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

pub struct Workspace {
    pub folder: tempfile::TempDir,
    pub engine: &'static str,
}

pub struct Planned {
    pub json: String,
    pub saved: Vec<u8>,
}

impl Planned {
    pub fn review(&self) -> Json {
        super::review(self.json.clone())
    }

    pub fn exact_review(&self) -> Json {
        let review = super::review_with_saved_plan(self.json.clone(), self.saved.clone());
        assert_eq!(review["basis"], "saved-plan", "{}", review["notices"]);
        review
    }
}

impl Workspace {
    pub fn new(engine: &'static str) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), engine }
    }

    /// A Terraform workspace with this configuration applied.
    pub fn applied(source: &str) -> Self {
        let workspace = Self::new("terraform");
        workspace.apply(source);
        workspace
    }

    pub fn write(&self, name: &str, content: &str) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.folder.path())
            .env("CHECKPOINT_DISABLE", "1")
            .current_dir(self.folder.path());
        command
    }

    pub fn try_run(&self, arguments: &[&str]) -> Run {
        run(self.command(self.engine).args(arguments))
    }

    pub fn run(&self, arguments: &[&str]) -> String {
        let result = self.try_run(arguments);
        assert_eq!(result.status, 0, "{arguments:?}: {}", result.error);
        result.out
    }

    pub fn configure(&self, source: &str) {
        self.write("main.tf", source);
        if source.contains("module \"") {
            self.run(&["init"]);
        }
    }

    pub fn apply(&self, source: &str) {
        self.configure(source);
        self.run(&["apply", "-auto-approve"]);
    }

    /// `None` when the engine finds a cycle.
    pub fn try_plan(&self, source: &str, flags: &[&str]) -> Option<Planned> {
        self.configure(source);
        let result = self.try_run(&[&["plan", "-no-color", "-out=tfplan"], flags].concat());
        assert!(result.status == 0 || result.error.contains("Cycle"), "{}", result.error);
        (result.status == 0).then(|| Planned {
            json: self.run(&["show", "-json", "tfplan"]),
            saved: std::fs::read(self.folder.path().join("tfplan")).unwrap(),
        })
    }

    pub fn plan(&self, source: &str) -> Planned {
        self.try_plan(source, &[]).unwrap()
    }

    /// The order in the engine's own apply graph for the last plan.
    pub fn true_pairs(&self, planned: &Planned) -> Pairs {
        let mut waits: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for line in self.run(&["graph", "-plan=tfplan"]).lines() {
            if let Some((later, earlier)) = line
                .trim()
                .strip_prefix("\"[root] ")
                .and_then(|edge| edge.strip_suffix('"')?.split_once("\" -> \"[root] "))
            {
                waits.entry(later.replace("\\\"", "\"")).or_default().push(earlier.replace("\\\"", "\""));
            }
        }
        let plan: Json = serde_json::from_str(&planned.json).unwrap();
        let changes = plan["resource_changes"].as_array().map_or(&[][..], Vec::as_slice);
        let operation = |node: &str| match node.rsplit_once(" (") {
            Some((address, kind)) if kind.starts_with("destroy") => Some(format!("destroy {address}")),
            Some((address, kind)) if kind.starts_with("forget") => Some(format!("forget {address}")),
            _ => {
                let actions = changes
                    .iter()
                    .filter(|change| change["address"] == node)
                    .flat_map(|change| list(&change["change"]["actions"]));
                actions
                    .map(text)
                    .find(|action| ["create", "update", "read"].contains(action))
                    .map(|action| format!("{action} {node}"))
            }
        };
        let mut pairs = Pairs::new();
        for later in waits.keys() {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![later]);
            while let Some(node) = pending.pop() {
                pending.extend(waits.get(node).into_iter().flatten().filter(|earlier| seen.insert(*earlier)));
            }
            pairs.extend(seen.into_iter().filter_map(|earlier| operation(earlier).zip(operation(later))));
        }
        pairs
    }
}
