//! Made-up words in the place of secret ones. Equal words get equal pseudonyms, so texts compare as they did.

use sha2::{Digest, Sha256};

/// A shorter word is no secret by itself, and neither is a quantity such as `100Gi` of up to `LONGEST_QUANTITY` bytes.
const SHORTEST_WORD: usize = 4;
const LONGEST_QUANTITY: usize = 5;

/// The runs of letters and digits in `text`, each with its position. An escape such as `\n` is no part of a word.
pub fn words_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.filter_map(move |run| {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        let escape = match run.as_bytes() {
            _ if !text[..start].ends_with('\\') => 0,
            [b'u', code @ ..] if code.get(..4).is_some_and(|code| code.iter().all(u8::is_ascii_hexdigit)) => 5,
            [b'n' | b'r' | b't', ..] => 1,
            _ => 0,
        };
        (run.len() > escape).then(|| (start + escape, &run[escape..]))
    })
}

/// Whether a word says enough to need a pseudonym.
pub fn is_telling(word: &str) -> bool {
    let is_quantity = word.len() <= LONGEST_QUANTITY && word.starts_with(|c: char| c.is_ascii_digit());
    word.len() >= SHORTEST_WORD && !is_quantity
}

/// It has the word's length and case, and digits where that has digits, since ids are known by their shape.
pub fn pseudonym(word: &str) -> String {
    let hash = Sha256::digest(word.to_lowercase());
    let replace = |(own, &byte): (char, &u8)| match own {
        _ if own.is_ascii_digit() => char::from(b'1' + byte % 9),
        _ if own.is_uppercase() => char::from(b'A' + byte % 26),
        _ => char::from(b'a' + byte % 26),
    };
    word.chars().zip(hash.iter().cycle()).map(replace).collect()
}

/// `text` with a pseudonym for each telling word that `is_secret`.
pub fn disguised(text: &str, is_secret: impl Fn(&str) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for (start, word) in words_in(text).filter(|(_, word)| is_telling(word) && is_secret(word)) {
        out.extend([&text[done..start], &pseudonym(word)]);
        done = start + word.len();
    }
    out + &text[done..]
}

/// Whether `text` is `plain` in any case, perhaps with pseudonyms for some of its words.
pub fn reads_as(text: &str, plain: &str) -> bool {
    let is_hidden = |word: &str| !words_in(text).any(|(_, own)| own.eq_ignore_ascii_case(word));
    text.len() == plain.len()
        && (text.eq_ignore_ascii_case(plain) || text.eq_ignore_ascii_case(&disguised(plain, is_hidden)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disguise_keeps_shape_escapes_and_equality() {
        let text = disguised(r#"["db-Orders7\norders7\u003c", 100Gi]"#, |_| true);
        let name = pseudonym("orders7");
        assert!(name.len() == 7 && name != "orders7" && name.ends_with(|c: char| c.is_ascii_digit()));
        assert_eq!(text.to_lowercase(), format!(r#"["db-{name}\n{name}\u003c", 100gi]"#));
    }

    #[test]
    fn a_keyword_is_known_under_its_pseudonym() {
        let half = disguised("VIRTUAL_VIEW", |word| word == "VIRTUAL");
        assert!(reads_as(&half, "virtual_view") && !reads_as(&half, "virtuoz_view"));
    }
}
