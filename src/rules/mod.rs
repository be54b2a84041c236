//! The rules. Each is one file and one entry of [`RULES`]. A file's opening comment becomes its section of docs/rules.md.

mod blocked_delete;
mod changed_output;
mod cut_off;
mod data_loss;
mod delete_in_use;
mod destroy_before_detach;
mod disruptive_update;
mod driver;
mod harmful_update;
mod hidden_cascade;
mod index_shift;
mod left_behind;
mod name_collision;
mod out_of_band_removal;
mod outage_while_replaced;
mod protected_destroy;
mod replace_by_deferred_read;
mod stale_name;
mod unmoved_rename;
mod wholesale_removal;

pub use driver::{SettingsError, View, best_view, find, fold_in, sort};
pub use protected_destroy::{PROTECTED_DESTROY, protected_in_link};

use crate::inventory::Sought;
use driver::{Bearing, Rule, Standing, Supersedes};

// The rules whose findings the views treat in a way of their own.
pub const UNMOVED_RENAME: &str = "unmoved-rename";
pub const INDEX_SHIFT: &str = "index-shift";
pub const HARMFUL_UPDATE: &str = "harmful-update";
pub const DISRUPTIVE_UPDATE: &str = "disruptive-update";

/// Rules about what a destroy does. When the destroy is a mistake, their fixes, such as lifting a guard, make it worse.
const SYMPTOMS: &[&str] = &["data-loss", "blocked-delete", "hidden-cascade", "delete-in-use", "destroy-before-detach"];

/// In order of precedence among findings of one severity.
const RULES: &[Rule] = &[
    Rule { standing: Standing::Apart, ..Rule::new(PROTECTED_DESTROY, protected_destroy::detect) },
    Rule { standing: Standing::Apart, ..Rule::new("wholesale-removal", wholesale_removal::detect) },
    Rule {
        supersedes: Supersedes::some(&["data-loss"]).provided(hidden_cascade::has_no_data_of_its_own),
        live: Bearing::Confirms,
        raised_by: Some((Sought::Contents, hidden_cascade::sighted)),
        best_view: Some(View::Impact),
        ..Rule::new("hidden-cascade", hidden_cascade::detect)
    },
    Rule {
        supersedes: Supersedes::some(&["left-behind"]),
        live: Bearing::ConfirmsOrClears,
        best_view: Some(View::Order),
        ..Rule::new("destroy-before-detach", destroy_before_detach::detect)
    },
    Rule {
        supersedes: Supersedes::some(&["left-behind"]),
        live: Bearing::ConfirmsOrClearsOutsiders,
        raised_by: Some((Sought::Users, delete_in_use::sighted)),
        ..Rule::new("delete-in-use", delete_in_use::detect)
    },
    Rule::new("blocked-delete", blocked_delete::detect),
    Rule::new("name-collision", name_collision::detect),
    Rule {
        supersedes: Supersedes::some(SYMPTOMS).provided(|_, rename| rename.certain).taking_their_severity(),
        standing: Standing::Mistake,
        ..Rule::new(UNMOVED_RENAME, unmoved_rename::detect)
    },
    Rule {
        supersedes: Supersedes::some(SYMPTOMS).taking_their_severity(),
        standing: Standing::Mistake,
        ..Rule::new(INDEX_SHIFT, index_shift::detect)
    },
    Rule { standing: Standing::Mistake, ..Rule::new("replace-by-deferred-read", replace_by_deferred_read::detect) },
    Rule { live: Bearing::ShownBeside, ..Rule::new("data-loss", data_loss::detect) },
    Rule { supersedes: Supersedes::some(&[DISRUPTIVE_UPDATE]), ..Rule::new(HARMFUL_UPDATE, harmful_update::detect) },
    Rule {
        standing: Standing::Aftermath,
        best_view: Some(View::Timeline),
        ..Rule::new("outage-while-replaced", outage_while_replaced::detect)
    },
    Rule { standing: Standing::Aftermath, ..Rule::new("cut-off", cut_off::detect) },
    Rule { standing: Standing::Aftermath, ..Rule::new("stale-name", stale_name::detect) },
    Rule {
        live: Bearing::ConfirmsOrClears,
        raised_by: Some((Sought::Disks, out_of_band_removal::sighted)),
        ..Rule::new("out-of-band-removal", out_of_band_removal::detect)
    },
    Rule { live: Bearing::ConfirmsOrClears, ..Rule::new("left-behind", left_behind::detect) },
    Rule::new(DISRUPTIVE_UPDATE, disruptive_update::detect),
    Rule { standing: Standing::Apart, ..Rule::new("changed-output", changed_output::detect) },
];
