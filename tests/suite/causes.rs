//! Forcing attributes, root causes and drift.

use crate::support::plans::{keep, replace, review_of, update};
use crate::support::{fixture, list, resource, review, review_with_saved_plan};
use serde_json::json;

#[test]
fn a_cause_is_followed_through_modules_data_sources_and_locals() {
    let (plan, task) = (fixture("aws/release/plan.json"), "module.service[\"cart\"].aws_network_interface.task[1]");
    for (review, assumed) in
        [(review(plan.clone()), true), (review_with_saved_plan(plan, fixture("aws/release/tfplan")), false)]
    {
        assert_eq!(
            resource(&review, task)["caused_by"],
            json!([{ "addresses": ["aws_subnet.private[\"b\"]"], "from": "id", "to": "subnet_id", "forces": true, "assumed": assumed }])
        );
        assert_eq!(
            resource(&review, "module.service[\"cart\"].aws_iam_role_policy.orders")["root_causes"],
            json!(["aws_dynamodb_table.orders"])
        );
        assert_eq!(resource(&review, "aws_subnet.private[\"b\"]")["forces_replacement"], json!(["cidr_block"]));
        // It depends on the VPC, which is updated, but that is not why it is replaced.
        assert_eq!(resource(&review, "aws_subnet.private[\"b\"]")["root_causes"], json!([]));
    }
}

#[test]
fn a_replaced_network_is_the_root_of_all_that_follows() {
    let review = review(fixture("aws/vpc-replaced/plan.json.gz"));
    for own in list(&review["resources"]).iter().filter(|own| own["address"] != "aws_vpc.main") {
        assert_eq!(own["root_causes"], json!(["aws_vpc.main"]), "{}", own["address"]);
    }
}

#[test]
fn a_change_with_a_forcing_edit_of_its_own_is_its_own_cause() {
    let review = review_of(&[
        replace("a_net.n", json!({ "id": "net-00001", "range": 1 }), json!({ "range": 2 })),
        replace("a_vm.v", json!({ "net": "net-00001", "size": 1 }), json!({ "net": "?", "size": 2 }))
            .refers("net", "a_net.n.id"),
        update("a_dns.d", json!({ "target": "x" }), json!({ "target": "?" })).refers("target", "a_vm.v.id"),
    ]);
    assert_eq!(resource(&review, "a_vm.v")["root_causes"], json!([]));
    assert_eq!(resource(&review, "a_dns.d")["root_causes"], json!(["a_vm.v"]));
}

#[test]
fn a_known_value_that_travels_is_a_cause_and_a_bystander_is_not() {
    let review = review_of(&[
        update("a_role.r", json!({ "name": "old-name" }), json!({ "name": "new-name" })),
        update("a_job.follows", json!({ "role": "role/old-name" }), json!({ "role": "role/new-name" }))
            .refers("role", "a_role.r.name"),
        update("a_job.own", json!({ "note": "one" }), json!({ "note": "two" })).refers("note", "a_role.r.name"),
    ]);
    assert_eq!(resource(&review, "a_job.follows")["root_causes"], json!(["a_role.r"]));
    assert_eq!(resource(&review, "a_job.own")["root_causes"], json!([]));
}

#[test]
fn the_old_id_says_which_instance_is_meant() {
    let subnet =
        |index: usize| (format!("a_subnet.s[{index}]"), json!({ "id": format!("subnet-000{index}"), "range": 1 }));
    let review = review_of(&[
        keep(&subnet(0).0, subnet(0).1),
        replace(&subnet(1).0, subnet(1).1, json!({ "range": 2 })),
        replace(&subnet(2).0, subnet(2).1, json!({ "range": 2 })),
        replace("a_vm.v", json!({ "subnet": "subnet-0002" }), json!({ "subnet": "?" }))
            .refers("subnet", "a_subnet.s.id"),
    ]);
    assert_eq!(resource(&review, "a_vm.v")["root_causes"], json!(["a_subnet.s[2]"]));
}

#[test]
fn drift_leads_with_what_the_apply_reverts() {
    let review = review(fixture("aws/rule-added-outside/plan.json.gz"));
    let reverted: Vec<_> = list(&review["drift"]).iter().map(|drift| drift["reverted"] == true).collect();
    assert_eq!(
        (reverted, &review["drift"][0]["address"]),
        (vec![true, false, false, false], &json!("aws_security_group.web"))
    );
}

#[test]
fn the_incidents_read_as_one_element_each() {
    let only_change = |case: &str, address: &str| {
        let review = review(fixture(&format!("incidents/{case}/plan.json")));
        let rows = list(&resource(&review, address)["changes"])
            .iter()
            .filter(|row| !["computed", "trivial"].contains(&row["kind"].as_str().unwrap()));
        Vec::from_iter(rows.map(|row| format!("{} {} {}", row["kind"], row["path"], row["forces"]).replace('"', "")))
    };
    assert_eq!(only_change("host-removed-with-its-reference", "vcf_domain.wld1"), ["removed cluster[0].host[1] false"]);
    assert_eq!(only_change("vdc-replaced", "vcd_org_vdc.vdc1"), ["added storage_profile[0] true"]);
}

#[test]
fn two_readers_of_one_local_do_not_cause_each_other() {
    let renamed = |address| {
        replace(address, json!({ "name": "old-name" }), json!({ "name": "new-name" })).refers("name", "local.name.x")
    };
    let review = review_of(&[renamed("a_role.r"), renamed("a_function.f").after("a_role.r")]);
    assert_eq!(resource(&review, "a_function.f")["root_causes"], json!([]));
}
