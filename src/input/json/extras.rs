//! Reads failed checks, deferred changes and action invocations.

use super::Reader;
use super::raw::Document;
use crate::input::InputError;
use crate::plan::{Extra, ExtraKind};

impl Reader {
    pub(super) fn extras(&mut self, document: &Document<'_>) -> Result<Vec<Extra>, InputError> {
        let mut extras = Vec::new();
        let mut add = |kind, subject: Option<&str>, detail| {
            extras.push(Extra { kind, subject: subject.unwrap_or("(no address)").into(), detail })
        };

        for check in self.parser.parse(document.checks)?.items() {
            let instances = check.get("instances").items();
            for instance in if instances.is_empty() { std::slice::from_ref(check) } else { instances } {
                if let Some(status @ ("fail" | "error")) = instance.first_text("status") {
                    let problems = instance.texts("problems.message").join(" ");
                    let fallback = if status == "fail" {
                        "Its condition is false."
                    } else {
                        "Its condition could not be evaluated."
                    };
                    add(
                        ExtraKind::FailedCheck,
                        instance.first_text("address.to_display"),
                        if problems.is_empty() { fallback.into() } else { problems },
                    );
                }
            }
        }
        for deferred in self.parser.parse(document.deferred_changes)?.items() {
            let (resource, reason) =
                (deferred.get("resource_change"), deferred.first_text("reason").unwrap_or("unknown"));
            let change = resource.get("change");
            for marks in ["before_sensitive", "after_sensitive"] {
                self.secrets.hide_marked(
                    &mut change.get("before").clone(),
                    &mut change.get("after").clone(),
                    change.get(marks),
                );
            }
            let detail =
                format!("Planned to {}, but deferred: {}.", change.texts("actions").join(" and "), deferral(reason));
            add(ExtraKind::Deferred, resource.first_text("address"), detail);
        }
        for invocation in self.parser.parse(document.action_invocations)?.items() {
            self.secrets.hide_marked(
                &mut invocation.get("config_values").clone(),
                &mut Default::default(),
                invocation.get("config_sensitive"),
            );
            let trigger = invocation.get("lifecycle_action_trigger");
            let detail =
                match (trigger.first_text("action_trigger_event"), trigger.first_text("triggering_resource_address")) {
                    (Some(event), Some(resource)) => format!("Runs at {event} of {resource}."),
                    _ => "Runs during apply.".into(),
                };
            add(ExtraKind::Invocation, invocation.first_text("address"), detail);
        }
        Ok(extras)
    }
}

fn deferral(reason: &str) -> String {
    match reason {
        "instance_count_unknown" => "its count or for_each is not known yet".into(),
        "resource_config_unknown" => "its arguments are not known yet".into(),
        "provider_config_unknown" => "its provider's settings are not known yet".into(),
        "absent_prereq" => "something that it needs does not exist yet".into(),
        "deferred_prereq" => "something that it depends on is deferred".into(),
        other => other.replace('_', " "),
    }
}
