use super::fold::fold_char;

/// The characters that a text has, for ruling out quickly what cannot be in it.
///
/// Characters beyond the first 65,536 share their places, so it may err towards "can be".
pub struct Alphabet(Box<[u64; 1024]>);

impl Alphabet {
    pub fn of(texts: &[&str]) -> Self {
        let mut bits = Box::new([0; 1024]);
        for (word, bit) in texts.iter().flat_map(|text| text.chars()).map(place) {
            bits[word] |= bit;
        }
        Self(bits)
    }

    /// How many characters of `name` the text has not, in any case or script.
    pub fn lacking(&self, name: &str) -> usize {
        name.chars().map(place).filter(|&(word, bit)| self.0[word] & bit == 0).count()
    }
}

fn place(c: char) -> (usize, u64) {
    let code = fold_char(c) as usize;
    (code / 64 % 1024, 1 << (code % 64))
}
