//! Seeded damage to each reader's input: it is refused or shown, and never panics.

use crate::support::{fixture, read, readers};

/// Damages each sample `rounds` times, and gives how many results were still accepted.
fn survivors(reader: fn(&[u8]) -> bool, samples: &[Vec<u8>], rounds: u64) -> usize {
    let pieces: [&[u8]; 12] =
        [b"\n", b"\"", b"{", b"}", b"[", b"]", b"\\", b" -> ", "é".as_bytes(), b"\x1b[", b".", b"\xff"];
    let damaged = |sample: &Vec<u8>, seed: u64| {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), sample.clone());
        for _ in 0..random.usize(1..3) {
            let start = random.usize(..bytes.len().max(1)).min(bytes.len());
            let end = (start + random.usize(..3).pow(4)).min(bytes.len());
            let piece = [
                pieces[random.usize(..pieces.len())].to_vec(),
                vec![random.u8(..)],
                bytes[start / 2..end / 2].to_vec(),
            ][random.usize(..3)]
            .clone();
            bytes.splice(start..end, piece);
        }
        bytes
    };
    samples
        .iter()
        .flat_map(|sample| (0..rounds).map(|seed| damaged(sample, seed)))
        .filter(|bytes| reader(bytes))
        .count()
}

#[test]
fn wrapped_json() {
    let samples = [
        "inputs/clean.json",
        "inputs/action-wrapper.json",
        "inputs/utf8-bom-pretty-crlf.json",
        "incidents/disk-added-outside/plan.json",
    ]
    .map(fixture);
    assert!(survivors(readers::wrappers, &samples, 60) > 20);
}

#[test]
fn plan_text() {
    assert!(
        survivors(
            readers::text,
            &["text/bot-comment.md", "inputs/text-terragrunt.txt", "inputs/text-coloured-saved-as.json"].map(fixture),
            120
        ) > 20
    );
}

#[test]
fn addresses() {
    assert_eq!(
        survivors(
            readers::addresses,
            &[b"module.m[\"a.b\"].t.n[0]\nmodule.m[1].t.n[1]\ndata.t.n[\"x\"].id".to_vec()],
            300
        ),
        300
    );
}

#[test]
fn links() {
    assert!(survivors(readers::links, &[fixture("links/small.payload")], 400) > 20);
}

#[test]
fn saved_plans() {
    assert_eq!(
        survivors(readers::saved_plan, &["secrets/tfplan", "source/main.tf", "source/main.tf.json"].map(fixture), 100),
        300
    );
}

#[test]
fn no_part_of_a_plan_passes_for_the_whole() {
    let (json, text) = (fixture("inputs/clean.json"), fixture("inputs/text-plain.txt"));
    for end in (1..json.len() - 2).step_by(37) {
        assert!(read(&json[..end]).is_err(), "JSON cut at {end}");
    }
    for end in 1..text.len() - 12 {
        assert!(read(&text[..end]).map_or(true, |review| review.to_text().contains("Excerpt")), "text cut at {end}");
    }
}
