//! What a link leaves out, in a fixed order, to fit its length. No operation, cause or finding is ever among it.

/// Each level sheds this and all before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shed {
    Nothing,
    Unchanged,
    Drift,
    OtherValues,
    OtherAttributes,
    Questions,
    Values,
    Evidence,
    Advice,
}

/// How a review says that it has lost its questions.
pub const QUESTIONS: &str = "live-check questions";

impl Shed {
    pub const ALL: [Self; 9] = [
        Self::Nothing,
        Self::Unchanged,
        Self::Drift,
        Self::OtherValues,
        Self::OtherAttributes,
        Self::Questions,
        Self::Values,
        Self::Evidence,
        Self::Advice,
    ];

    /// What is left out at this level. A link without `values` has no questions either, since they hold ids.
    pub fn words(self, values: bool) -> Vec<&'static str> {
        let no_values = !values || self >= Self::Values;
        let parts = [
            (self >= Self::Unchanged && self < Self::OtherAttributes, "unchanged and recomputed attributes"),
            (self >= Self::Drift, "the details of drift and outputs"),
            (
                self >= Self::OtherValues && self < Self::OtherAttributes && !no_values,
                "values that force no replacement",
            ),
            (self >= Self::OtherAttributes, "attributes that force no replacement"),
            (no_values, "attribute values"),
            (self >= Self::Questions || !values, QUESTIONS),
            (self >= Self::Evidence, "the evidence and snippets of findings"),
            (self >= Self::Advice, "their explanations and fixes"),
        ];
        parts.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect()
    }
}

/// A finding's sentence without the values in it, which stand in double quotes. The keys of addresses stay.
pub fn without_values(text: &str) -> String {
    let (mut out, mut chars) = (String::new(), text.chars());
    while let Some(c) = chars.next() {
        if c != '"' {
            out.push(c);
            continue;
        }
        let mut escaped = false;
        let inside: String = chars
            .by_ref()
            .take_while(|&c| {
                std::mem::replace(&mut escaped, false) || {
                    escaped = c == '\\';
                    c != '"'
                }
            })
            .collect();
        let shown = if out.ends_with('[') { &inside } else { "…" };
        out.extend(["\"", shown, "\""]);
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_go_and_address_keys_stay() {
        assert_eq!(super::without_values(r#"a.b["k\""] loses "x \" y" and "z"."#), r#"a.b["k\""] loses "…" and "…"."#);
    }
}
