//! Numbers as people write them: 12, １２, 2,000,000, 一百零三, 一○○, 200万, 80k, XII, twelve.

use super::fold;

/// In bytes. A longer text is rejected before the cost of folding it.
const MAX_LEN: usize = 100;

/// A decimal or Chinese number, possibly with a sign, a fraction or a multiplier.
pub fn number(text: &str) -> Option<f64> {
    if text.len() > MAX_LEN {
        return None;
    }
    let text = fold(text.trim()).replace('−', "-");
    if let Some(whole) = chinese(&text) {
        return Some(whole as f64);
    }
    let multipliers = [("万", 1e4), ("w", 1e4), ("亿", 1e8), ("千", 1e3), ("k", 1e3), ("m", 1e6)];
    let (digits, multiplier) = multipliers
        .iter()
        .find_map(|&(suffix, by)| Some((text.strip_suffix(suffix)?.trim_end(), by)))
        .unwrap_or((&text, 1.0));
    // "1,2" is a list or a decimal, never twelve.
    let whole_part = digits.split('.').next()?;
    if whole_part.split(',').skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let value: f64 = digits.replace(',', "").parse().ok()?;
    let scaled = value * multiplier;
    Some(if multiplier > 1.0 { scaled.round() } else { value }).filter(|n| n.is_finite())
}

/// `number` as an integer, if it is whole and small enough for a chapter's number or a word count.
pub fn to_integer(number: f64) -> Option<u32> {
    (number.fract() == 0.0 && (0.0..1e9).contains(&number)).then_some(number as u32)
}

/// A number with the words that count things around it: 第三章, 3000字, Chapter XII, vol. 2.
pub fn counted(text: &str) -> Option<f64> {
    const BEFORE: [&str; 8] = ["第", "chapter", "chap", "ch", "volume", "vol", "part", "day"];
    const AFTER: [&str; 10] = ["章", "回", "话", "节", "卷", "部", "天", "日", "字", "words"];
    if text.len() > MAX_LEN {
        return None;
    }
    let folded = fold(text);
    let text = folded.trim().trim_start_matches('#');
    let titled = BEFORE.iter().find_map(|word| text.strip_prefix(word));
    let text = titled.map_or(text, |rest| rest.trim_start_matches('.'));
    let text = AFTER.iter().find_map(|word| text.strip_suffix(word)).unwrap_or(text).trim();
    number(text).or_else(|| english(text).or_else(|| titled.and(roman(text))).map(f64::from))
}

fn chinese(text: &str) -> Option<u64> {
    let digit = |c| match c {
        '〇' | '○' => Some(0),
        '两' => Some(2),
        _ => ["零一二三四五六七八九", "零壹贰叁肆伍陆柒捌玖"]
            .iter()
            .find_map(|digits| digits.chars().position(|d| d == c).map(|d| d as u64)),
    };
    if text.is_empty() || text.chars().count() > 18 {
        return None;
    }
    if let Some(digits) = text.chars().map(digit).collect::<Option<Vec<_>>>() {
        return Some(digits.iter().fold(0, |sum, digit| sum * 10 + digit));
    }
    let (mut myriads, mut section, mut pending) = (0, 0, None);
    for c in text.chars() {
        match c {
            '十' | '拾' => section += pending.take().unwrap_or(1) * 10,
            '廿' => section += 20,
            '卅' => section += 30,
            '百' | '佰' => section += pending.take().unwrap_or(1) * 100,
            '千' | '仟' => section += pending.take().unwrap_or(1) * 1000,
            '万' => {
                myriads += (std::mem::take(&mut section) + pending.take().unwrap_or(0)) * 10_000
            }
            _ if pending.is_some() => return None,
            _ => pending = Some(digit(c)?).filter(|&d| d != 0),
        }
    }
    Some(myriads + section + pending.unwrap_or(0))
}

/// Reads a Roman numeral in lower case. Words such as `mild` and `civil` are rejected.
pub fn roman(text: &str) -> Option<u32> {
    let value = |c| "ivxlcdm".find(c).map(|at| [1, 5, 10, 50, 100, 500, 1000][at]);
    let values: Vec<i32> = text.chars().map(value).collect::<Option<_>>()?;
    let is_ordered = values.windows(2).all(|pair| {
        pair[0] >= pair[1] || ([1, 10, 100].contains(&pair[0]) && pair[1] <= pair[0] * 10)
    }) && values.windows(3).all(|three| three[0] >= three[2]);
    if !is_ordered || values.len() > 15 {
        return None;
    }
    let signed = values.iter().enumerate().map(|(at, &value)| match values.get(at + 1) {
        Some(&next) if next > value => -value,
        _ => value,
    });
    u32::try_from(signed.sum::<i32>()).ok().filter(|&sum| sum > 0)
}

/// Reads a number below 1,000 in lower case: twelve, twenty-first, one hundred and three.
pub fn english(text: &str) -> Option<u32> {
    const SMALL: [&str; 2] = [
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
         fifteen sixteen seventeen eighteen nineteen",
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
         thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    ];
    const TENS: [&str; 2] = [
        "twenty thirty forty fifty sixty seventy eighty ninety",
        "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth",
    ];
    let index = |lists: [&str; 2], word: &str| {
        lists.iter().find_map(|list| list.split(' ').position(|w| w == word).map(|at| at as u32))
    };
    let unit = |word| index(SMALL, word).filter(|unit| (1..10).contains(unit));
    let below_hundred = |words: &[&str]| match *words {
        [word] => index(SMALL, word).or(index(TENS, word).map(|tens| tens * 10 + 20)),
        [tens, last] => {
            Some(index(TENS, tens)? * 10 + 20 + index(SMALL, last).filter(|n| *n < 10)?)
        }
        _ => None,
    };
    match &text.split(['-', ' ']).collect::<Vec<_>>()[..] {
        [count, "hundred"] => Some(unit(count)? * 100),
        [count, "hundred", "and", rest @ ..] | [count, "hundred", rest @ ..] => {
            Some(unit(count)? * 100 + below_hundred(rest)?)
        }
        words => below_hundred(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_written() {
        let cases = [
            ("3.0", 3),
            ("第三章", 3),
            ("第一百零三章", 103),
            ("第一百三回", 103),
            ("第一千零一章", 1001),
            ("第兩百章", 200),
            ("第一○○回", 100),
            ("第００７章", 7),
            ("Chapter XII", 12),
            ("Chapter Twenty-one", 21),
            ("Chapter One Hundred and Third", 103),
            ("第廿三回", 23),
            ("第壹佰零貳章", 102),
            ("# 12", 12),
            ("2,000,000", 2_000_000),
            ("1.1万", 11_000),
            ("两百万字", 2_000_000),
            ("80k words", 80_000),
            ("－300", -300),
        ];
        for (text, value) in cases {
            assert_eq!(counted(text), Some(f64::from(value)), "{text}");
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", "楔子", "1,2", "1-3", "inf", "NaN", "mix", "part civil", "第章", "三四十"]
        {
            assert_eq!(counted(text), None, "{text}");
        }
    }
}
