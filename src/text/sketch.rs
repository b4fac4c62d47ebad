use super::fold::fold_char;
use super::is_cjk;

const BITS: u32 = 18;

/// A Bloom filter of the character pairs in a text, to rule out quickly what is not in it.
///
/// It ignores case and script. It may give false positives, but never false negatives.
pub struct Sketch(Vec<u64>);

/// How far apart two characters stand. One with itself is `Alone`.
#[derive(Clone, Copy)]
enum Gap {
    Alone,
    Adjacent,
    OneBetween,
}

impl Sketch {
    pub fn of(texts: &[&str]) -> Self {
        let mut bits = vec![0; 1 << (BITS - 6)];
        let (mut second_last, mut last) = ('\n', '\n');
        for c in texts.iter().flat_map(|text| text.chars()).map(fold_char) {
            for at in [
                bit_index(c, c, Gap::Alone),
                bit_index(last, c, Gap::Adjacent),
                bit_index(second_last, c, Gap::OneBetween),
            ] {
                bits[at / 64] |= 1 << (at % 64);
            }
            (second_last, last) = (last, c);
        }
        Self(bits)
    }

    fn has(&self, first: char, second: char, gap: Gap) -> bool {
        let at = bit_index(first, second, gap);
        self.0[at / 64] & (1 << (at % 64)) != 0
    }

    /// For each character of `words` after the first, whether the text has it after the one before.
    fn pairs(&self, words: &str) -> impl Iterator<Item = bool> {
        let mut letters = words.chars().map(fold_char);
        let first = letters.next();
        letters.scan(first, |last, c| Some(self.has(last.replace(c)?, c, Gap::Adjacent)))
    }

    fn has_character(&self, c: char) -> bool {
        let c = fold_char(c);
        self.has(c, c, Gap::Alone)
    }

    pub fn may_have(&self, words: &str) -> bool {
        words.starts_with(|c| self.has_character(c)) && self.pairs(words).all(|is_there| is_there)
    }

    /// Whether the text may have `name`, a part of it, or it with one character wrong.
    pub fn may_resemble(&self, name: &str) -> bool {
        let is_long = name.chars().nth(2).is_some();
        if !(is_long && name.chars().all(|c| is_cjk(c) || c.is_ascii_digit())) {
            // Pairs rule out nothing in two characters, or in a script with few letters.
            return name.chars().any(|c| !is_cjk(c) || self.has_character(c));
        }
        let (missing, has_given_name) =
            self.pairs(name).fold((0, false), |(missing, _), is_there| {
                (missing + usize::from(!is_there), is_there)
            });
        missing <= 1 || has_given_name || (missing == 2 && self.bridges_first_gap(name))
    }

    /// Whether the text has `name`'s first mismatched character replaced by another.
    fn bridges_first_gap(&self, name: &str) -> bool {
        let intact = self.pairs(name).take_while(|is_there| *is_there).count();
        let mut rest = name.chars().map(fold_char).skip(intact);
        let (before, after) = (rest.next(), rest.nth(1));
        before.zip(after).is_some_and(|(before, after)| self.has(before, after, Gap::OneBetween))
    }

    /// Whether the text may have the words of `statement`, in another order or with others between.
    pub fn may_state(&self, statement: &str) -> bool {
        let (there, all) = self
            .pairs(statement)
            .fold((0, 0), |(there, all), is_there| (there + usize::from(is_there), all + 1));
        there * 4 >= all || all < 4
    }
}

fn bit_index(first: char, second: char, gap: Gap) -> usize {
    let key = (u64::from(first) << 32 | u64::from(second) << 2 | gap as u64)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (key >> (64 - BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_nearly_there_is_kept_and_the_rest_ruled_out() {
        let sketch = Sketch::of(&["沈清山說：城主竟是內奸。照野没有答。"]);
        assert!(sketch.may_have("内奸") && !sketch.may_have("奸细"));
        assert!(
            ["沈青山", "沈清川", "陆照野", "沈砚", "Mara Voss"]
                .iter()
                .all(|name| sketch.may_resemble(name))
        );
        assert!(Sketch::of(&["欧阳铭月"]).may_resemble("欧阳明月"));
        assert!(!sketch.may_resemble("沈万三") && !sketch.may_resemble("赵烈"));
        assert!(sketch.may_state("城主其实是内奸") && !sketch.may_state("玉佩就是开门的钥匙"));
    }
}
