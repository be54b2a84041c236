//! Where the whole truth would be per pair of objects, the review grows with the plan and says what it left out.

use crate::support::plans::{Change, create, delete, keep, replace, review_of, update};
use crate::support::{findings, list, read, resource};
use serde_json::{Value as Json, json};

/// The reviews of a shape at two sizes, after a check that the second is no larger than its plan accounts for.
#[track_caller]
fn small_and_large(shape: impl Fn(usize) -> Vec<Change>) -> (Json, Json) {
    let [small, medium, large] = [10, 150, 600].map(|size| review_of(&shape(size)));
    let (before, after) = (medium.to_string().len(), large.to_string().len());
    assert!(after < 5 * before, "four times the plan gave {after} bytes for {before}");
    (small, large)
}

#[track_caller]
fn only_the_large_says(words: &str, (small, large): &(Json, Json)) {
    assert!(!small["notices"].to_string().contains(words), "{}", small["notices"]);
    assert!(large["notices"].to_string().contains(words), "{}", large["notices"]);
}

fn root(at: usize) -> Change {
    replace(&format!("a_root.r{at}"), json!({ "id": format!("root-{at:06}"), "size": 1 }), json!({ "size": 2 }))
}

#[test]
fn every_guarded_delete_is_found_though_not_each_lists_all_that_goes_before_it() {
    let reviews = small_and_large(|size| {
        let pair = |at| {
            let table =
                json!({ "id": format!("t{at}"), "name": format!("t{at}"), "deletion_protection_enabled": true });
            let alarm = delete(&format!("aws_cloudwatch_metric_alarm.a[{at}]"), json!({ "id": format!("a{at}") }));
            [delete(&format!("aws_dynamodb_table.t[{at}]"), table), alarm.after("aws_dynamodb_table.t")]
        };
        (0..size).flat_map(pair).collect()
    });
    only_the_large_says("Many findings concern the same long list", &reviews);
    assert_eq!(findings(&reviews.1).iter().filter(|own| own.contains("blocked-delete")).count(), 600);
}

#[test]
fn a_chain_that_gains_a_root_at_each_link_keeps_some_of_them() {
    let reviews = small_and_large(|size| {
        let link = |at: usize| {
            let values = json!({ "id": format!("link-{at:06}"), "own": format!("root-{at:06}"), "earlier": "x" });
            let earlier = at.checked_sub(1).map_or("a_root.r0.id".into(), |last| format!("a_link.l{last}.id"));
            replace(&format!("a_link.l{at}"), values, json!({ "own": "?", "earlier": "?" }))
                .refers("own", &format!("a_root.r{at}.id"))
                .refers("earlier", &earlier)
        };
        (0..size).flat_map(|at| [root(at), link(at)]).collect()
    });
    only_the_large_says("So many changes have so many different root causes", &reviews);
    assert_eq!(list(&resource(&reviews.0, "a_link.l9")["root_causes"]).len(), 10);
    assert!(!list(&resource(&reviews.1, "a_link.l599")["root_causes"]).is_empty());
}

#[test]
fn a_long_list_of_root_causes_that_many_share_is_counted_where_it_is_cut() {
    let (_, large) = small_and_large(|size| {
        let hub = replace("a_hub.h", json!({ "id": "hub-123456", "ids": ["x"] }), json!({ "ids": "?" }));
        let hub = (0..size).fold(hub, |hub, at| hub.refers("ids", &format!("a_root.r{at}.id")));
        let leaf = |at| {
            replace(&format!("a_leaf.l{at}"), json!({ "hub": "hub-123456" }), json!({ "hub": "?" }))
                .refers("hub", "a_hub.h.id")
        };
        (0..size).flat_map(|at| [root(at), leaf(at)]).chain([hub]).collect()
    });
    let leaves = Vec::from_iter((0..600).map(|at| resource(&large, &format!("a_leaf.l{at}"))));
    let (named, more) = (|own: &Json| list(&own["root_causes"]).len(), |own: &Json| own["more_root_causes"].as_u64());
    assert!(leaves.iter().all(|own| named(own) + more(own).unwrap_or(0) as usize == 600));
    assert!(leaves.iter().any(|own| named(own) == 600) && leaves.iter().any(|own| more(own).is_some()));
}

/// New blocks that each use a local, and one old block that uses them all and depends on every root.
fn behind_locals(size: usize, local: impl Fn(usize) -> String) -> Vec<Change> {
    let old = (0..size).fold(keep("a_old.o", json!({ "name": "x" })), |old, at| {
        old.refers("name", &local(at)).after(&format!("a_root.r{at}"))
    });
    let new = |at| create(&format!("a_new.n{at}"), json!({ "name": "?" })).refers("name", &local(at));
    Vec::from_iter((0..size).flat_map(|at| [root(at), new(at)]).chain([old]))
}

#[test]
fn many_new_users_of_a_local_wait_for_all_that_is_behind_it() {
    let (_, large) = small_and_large(|size| behind_locals(size, |_| "local.names".into()));
    let operations = list(&large["operations"]);
    let steps = |start: &str| {
        let is_meant =
            |own: &&Json| own["kind"] == "create" && own["address"].as_str().is_some_and(|own| own.starts_with(start));
        Vec::from_iter(operations.iter().filter(is_meant).map(|own| own["step"].as_u64().unwrap()))
    };
    assert_eq!((steps("a_root"), steps("a_new")), (vec![2; 600], vec![3; 600]));
    let notices = large["notices"].to_string();
    assert!(notices.contains("waits are assumed") && !notices.contains("not all such waits"), "{notices}");
}

#[test]
fn waits_through_many_locals_are_not_guessed_for_every_pair() {
    let review = |size| review_of(&behind_locals(size, |at| format!("local.name{at}")));
    only_the_large_says("not all such waits were assumed", &(review(150), review(250)));
}

#[test]
fn an_attribute_is_not_compared_with_each_of_very_many_sources() {
    let reviews = small_and_large(|size| {
        let names = |age: &str| Json::from_iter((0..size).map(|at| (format!("key{at}"), format!("{age}-name-{at}"))));
        let source = |at| {
            update(
                &format!("a_role.r{at}"),
                json!({ "name": format!("old-name-{at}") }),
                json!({ "name": format!("new-name-{at}") }),
            )
        };
        let user = update("a_job.j", json!({ "roles": names("old") }), json!({ "roles": names("new") }));
        let user = (0..size).fold(user, |user, at| user.refers("roles", &format!("a_role.r{at}.name")));
        (0..size).map(source).chain([user]).collect()
    });
    only_the_large_says("its values were not compared with theirs", &reviews);
    assert_eq!(list(&resource(&reviews.1, "a_job.j")["root_causes"]).len(), 600);
}

#[test]
fn text_of_too_many_lines_is_refused() {
    let refusal = read("a\n".repeat(5_000_001)).err().unwrap();
    assert!(refusal.contains("over the limit of 5 million lines"), "{refusal}");
}
