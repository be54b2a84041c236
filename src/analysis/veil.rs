//! The way back from the view that is judged to the one that is shown: it puts the masks on again.

use crate::plan::pseudonym::words_in;
use crate::plan::{MASK, Masks, Resource, Text, Value, quoted, segments};
use aho_corasick::MatchKind;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub struct Veil {
    masks: Rc<Masks>,
    /// Most plans have no finding, and never need it.
    reverse: OnceCell<Reverse>,
    /// Whether any list or map is marked as a whole.
    has_marked_collections: bool,
    /// Whether an object has one at a dotted path, as far as that has been asked.
    marked_at: RefCell<FxHashMap<(*const Resource, String), bool>>,
}

struct Reverse {
    /// What shows for each stand-in, and for each part of one.
    values: FxHashMap<Value, Value>,
    /// Finds masked keys as addresses and paths spell them. Its pattern numbers index `shown_keys`.
    keys: Option<NFA>,
    shown_keys: Vec<String>,
}

impl Reverse {
    fn new(masks: &Masks) -> Self {
        let mut values = FxHashMap::default();
        let mut keys = FxHashMap::default();
        for (shown, stand_in) in &masks.values {
            add_parts(stand_in, shown, &mut values);
        }
        for (shown, stand_in) in &masks.keys {
            keys.extend([(stand_in.to_string(), shown.to_string()), (quoted(stand_in), quoted(shown))]);
        }
        for (shown, real) in &masks.addresses {
            let [shown, real] = [shown, real].map(|address| segments(address.as_str()).unwrap_or_default());
            let differing = real.into_iter().zip(shown).filter(|(real, shown)| real != shown);
            keys.extend(differing.map(|((_, real), (_, shown))| (real.into(), shown.into())));
        }
        let (patterns, shown_keys): (Vec<String>, _) = keys.into_iter().unzip();
        let keys = NFA::builder().prefilter(false).match_kind(MatchKind::LeftmostLongest).build(patterns).ok();
        Self { values, keys, shown_keys }
    }
}

fn add_parts(stand_in: &Value, shown: &Value, values: &mut FxHashMap<Value, Value>) {
    if !stand_in.is_empty() && !matches!(stand_in, Value::Bool(_) | Value::Unknown) {
        // A text that is marked in one place and partly shown in another shows the less.
        let known = values.entry(stand_in.clone()).or_insert_with(|| shown.clone());
        if matches!(shown, Value::Secret(_)) {
            *known = shown.clone();
        }
    }
    for part in stand_in.items().iter().chain(stand_in.entries().iter().map(|(_, item)| item)) {
        add_parts(part, shown, values);
    }
}

impl Veil {
    pub fn new(masks: &Rc<Masks>) -> Self {
        let has_marked_collections = masks.values.values().any(|stand_in| stand_in.as_scalar().is_none());
        Self { masks: masks.clone(), reverse: OnceCell::new(), has_marked_collections, marked_at: RefCell::default() }
    }

    pub fn hides_nothing(&self) -> bool {
        self.masks.is_empty()
    }

    fn reverse(&self) -> &Reverse {
        self.reverse.get_or_init(|| Reverse::new(&self.masks))
    }

    /// Masks the keys in an address, a path or a snippet. It borrows a text that has none.
    pub fn keys<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.masks.keys.is_empty() && self.masks.addresses.is_empty() {
            return text.into();
        }
        let Reverse { keys, shown_keys, .. } = self.reverse();
        let masked = keys.as_ref().and_then(|keys| keys.try_replace_all(text, shown_keys).ok());
        match masked {
            Some(same) if same == text => text.into(),
            masked => masked.unwrap_or_else(|| MASK.into()).into(),
        }
    }

    /// Masks the keys in an attribute's path, and ends it where it enters a marked list or map of one of `objects`.
    pub fn path(&self, text: &str, objects: &[&Resource]) -> String {
        if !self.has_marked_collections {
            return self.keys(text).into();
        }
        let mut parts = segments(text).unwrap_or_default();
        let names = Vec::from_iter(parts.iter().map(|(name, _)| *name));
        let is_marked = |&last: &usize| objects.iter().any(|object| self.is_marked(object, names[..=last].join(".")));
        let Some(last) = (0..names.len()).find(is_marked) else { return self.keys(text).into() };
        parts.truncate(last + 1);
        parts[last].1 = "";
        self.keys(&Vec::from_iter(parts.iter().map(|(name, key)| format!("{name}{key}"))).join(".")).into()
    }

    fn is_marked(&self, object: &Resource, dotted: String) -> bool {
        let is_collection = |value: &Value| {
            matches!(value, Value::Secret(_))
                && self.masks.values.get(value).is_some_and(|stand_in| stand_in.as_scalar().is_none())
        };
        *self.marked_at.borrow_mut().entry((object, dotted)).or_insert_with_key(|(_, dotted)| {
            [&object.before, &object.after]
                .into_iter()
                .flat_map(|side| side.select(dotted))
                .flat_map(Value::spread)
                .any(is_collection)
        })
    }

    /// Masks a value of one of `objects`, or a part of one.
    pub fn value(&self, judged: &Value, objects: &[&Resource]) -> Value {
        match (self.reverse().values.get(judged), judged) {
            (Some(shown), _) => shown.clone(),
            (None, Value::List(items)) => Value::List(items.iter().map(|item| self.value(item, objects)).collect()),
            (None, Value::Map(entries)) => {
                let entry = |(key, item): &(Text, Value)| (self.keys(key).into(), self.value(item, objects));
                Value::map(entries.iter().map(entry).collect())
            }
            (None, Value::Text(text) | Value::Number(text)) if !self.can_show(text, false, objects) => {
                Value::text(MASK)
            }
            (None, _) => judged.clone(),
        }
    }

    /// Masks a value in a sentence, which a rule may have quoted, cut or clipped.
    pub fn words(&self, text: &str, objects: &[&Resource]) -> String {
        let unquoted = serde_json::from_str::<String>(text).unwrap_or_else(|_| text.into());
        let whole = unquoted.trim_end_matches('…');
        match self.reverse().values.get(&Value::text(&unquoted)) {
            Some(shown) => shown.to_string(),
            None if self.can_show(whole, whole.len() < unquoted.len(), objects) => text.into(),
            None => MASK.into(),
        }
    }

    /// A text that may have a word of a secret can show only if one of `objects` shows it too.
    fn can_show(&self, text: &str, is_clipped: bool, objects: &[&Resource]) -> bool {
        if !is_clipped && !words_in(text).any(|(_, word)| self.masks.hidden_words.contains(&word.to_lowercase())) {
            return true;
        }
        let mut shows = |leaf: &Value| match leaf {
            Value::Text(shown) | Value::Number(shown) | Value::Masked(shown, _) => has_run(shown, text, is_clipped),
            _ => false,
        };
        objects.iter().any(|object| object.before.any(&mut shows) || object.after.any(&mut shows))
    }
}

/// Whether `text` has `run` as whole words, of which the last may be clipped.
fn has_run(text: &str, run: &str, is_clipped: bool) -> bool {
    text.match_indices(run).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && (is_clipped || !text[start + run.len()..].starts_with(char::is_alphanumeric))
    })
}
