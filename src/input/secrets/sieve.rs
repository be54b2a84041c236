//! Rules out long spellings that no text of a plan has, so that thousands of keys need not be indexed.
//!
//! Each text is cut into blocks. A copy that is twice as long as a block covers a whole one, wherever it starts:
//!
//! ```text
//! text    |abcd|efgh|ijkl|
//! copy       cd efgh i         has the windows cdef, defg, efgh and fghi, and the third is a block
//! ```

use super::finder::under_encodings;
use rustc_hash::FxHashSet;

const BLOCK: usize = 16;
const SHORTEST_SIFTED: usize = 2 * BLOCK - 1;
/// Fewer bytes of long secrets are indexed sooner than a large plan is sifted.
const MOST_UNSIFTED: usize = 1 << 20;

#[derive(Default)]
pub struct Sieve(FxHashSet<[u8; BLOCK]>);

impl Sieve {
    pub fn pays_for<'a>(secrets: impl Iterator<Item = &'a str>) -> bool {
        secrets.map(str::len).filter(|&length| length >= SHORTEST_SIFTED).sum::<usize>() > MOST_UNSIFTED
    }

    pub fn add(&mut self, text: &str) {
        under_encodings(text, &mut |reading| {
            self.0.extend(reading.as_bytes().as_chunks().0);
            Vec::new()
        });
    }

    /// Only the middle is tried, since many secrets start and end alike.
    pub fn may_have(&self, spelling: &str) -> bool {
        let Some(spare) = spelling.len().checked_sub(SHORTEST_SIFTED) else { return true };
        spelling.as_bytes()[spare / 2..].array_windows().take(BLOCK).any(|window| self.0.contains(window))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_any_length_passes_at_any_position() {
        let secret = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        for before in 0..2 * BLOCK {
            for length in 1..secret.len() {
                let mut sieve = Sieve::default();
                sieve.add(&("=".repeat(before) + &secret[..length]));
                assert!(sieve.may_have(&secret[..length]), "{length} bytes after {before}");
                assert!(!sieve.may_have(&"other".repeat(7)));
            }
        }
    }
}
