//! What the worker gives the page: lists, filters, folds and steps.

use crate::support::fixture;
use crate::support::plans::{layers, stacks};
use planscope::programs::worker::{Filter, Lists, Request, Response, Scene, SceneKey, Session, Shape, Verb};

fn open(plan: impl Into<Vec<u8>>) -> Session {
    let mut session = Session::default();
    assert!(matches!(
        session.handle(Request::Load(vec![String::new()]), vec![plan.into()], &|_| {}),
        Some(Response::Loaded(_))
    ));
    session
}

fn scene(session: &mut Session, key: SceneKey) -> Scene {
    let Some(Response::Scene(scene)) = session.handle(Request::Scene(key), Vec::new(), &|_| {}) else { panic!() };
    scene
}

fn lists(session: &mut Session, filter: Filter) -> Lists {
    let Some(Response::Lists(lists)) = session.handle(Request::Lists { plan: 0, filter }, Vec::new(), &|_| {}) else {
        panic!()
    };
    lists
}

#[test]
fn copies_of_a_stack_fold_into_the_shape_of_one_and_open_in_place() {
    let mut session = open(stacks(30));
    let folded = scene(&mut session, SceneKey::default());
    assert!(folded.nodes.len() < 25 && folded.nodes.iter().all(|node| node.count >= 30));
    assert_eq!(folded.nodes.iter().map(|node| node.count).sum::<u32>(), 30 * 31);
    let first = folded.nodes.iter().find(|node| node.count == 30).unwrap();
    assert_eq!(
        scene(&mut session, SceneKey { opened: vec![first.fold.unwrap()], ..SceneKey::default() })
            .nodes
            .iter()
            .filter(|node| node.shape != Shape::Join)
            .count(),
        folded.nodes.len() + 29
    );
    assert_eq!(scene(&mut session, SceneKey { unfolded: true, ..SceneKey::default() }).nodes.len(), 30 * 31);
    assert!(
        scene(&mut session, SceneKey { focus: Some(first.target.0 as usize), ..SceneKey::default() }).places.len() < 31
    );
    assert_eq!(
        Vec::from_iter(lists(&mut session, Filter::default()).findings.iter().map(|group| group.members.len())),
        [30; 4]
    );
}

#[test]
fn a_long_chain_folds_by_steps() {
    let scene = scene(&mut open(layers(400, 1)), SceneKey::default());
    assert!(scene.nodes.len() <= 10);
    assert_eq!(scene.nodes.iter().map(|node| node.count).sum::<u32>(), 800);
}

#[test]
fn a_filter_hides_nodes_but_keeps_the_order_through_them() {
    let filter = Filter { kind: Some("aws_iam_role_policy".into()), ..Filter::default() };
    let mut session = open(fixture("aws/release/plan.json"));
    assert_eq!(lists(&mut session, filter).counts, (3, 23));
    assert_eq!(lists(&mut session, Filter { hide_tags: true, ..Filter::default() }).counts, (22, 23));
    let updates = scene(
        &mut session,
        SceneKey { filter: Filter { verb: Some(Verb::Update), ..Filter::default() }, ..SceneKey::default() },
    );
    let name = |node: u32| updates.texts[updates.nodes[node as usize].lines[3] as usize].as_str();
    assert!(
        updates
            .edges
            .iter()
            .any(|edge| (name(edge.from), name(edge.to)) == ("aws_vpc.main", "aws_network_interface.bastion"))
    );
}

#[test]
fn search_reaches_unchanged_resources_too() {
    let found =
        lists(&mut open(fixture("aws/release/plan.json")), Filter { search: "CART log".into(), ..Filter::default() })
            .changes;
    assert_eq!(
        Vec::from_iter(found.iter().map(|line| (line.verb, line.label.as_str()))),
        [(Verb::Unchanged, "module.service[\"cart\"].aws_cloudwatch_log_group.task")]
    );
}

#[test]
fn impact_draws_the_casualties_of_a_cascade() {
    let scene =
        scene(&mut open(fixture("incidents/vdc-replaced/plan.json")), SceneKey { impact: true, ..SceneKey::default() });
    assert_eq!(scene.nodes.iter().filter(|node| node.shape == Shape::Casualty).count(), 7);
}

#[test]
fn each_step_says_what_is_gone_missing_and_new() {
    let mut session = open(fixture("aws/release/plan.json"));
    for (step, expected) in [(0, [0, 0, 0]), (1, [3, 7, 0]), (2, [3, 4, 4]), (5, [3, 0, 8])] {
        let Some(Response::Step(progress)) = session.handle(Request::Step { plan: 0, step }, Vec::new(), &|_| {})
        else {
            panic!()
        };
        assert_eq!(Vec::from_iter(progress.sections.iter().map(|section| section.items.len())), expected);
    }
}
