//! The lines that close a chapter and are not part of its story.

use regex::Regex;

use crate::text::{fold, is_letter, pattern};

/// In characters. A longer line is no remark or footer.
const MAX_REMARK_LEN: usize = 160;
const SCENE_LINES: usize = 40;

pattern!(
    FOOTER,
    r"(?x) ^( ( (本|第.{1,8})[章话回节](正文)?[\ ·—-]*(完毕?|完结|结束|终|了) | 待续
      | 未完,?\ ?待续 (.{0,40} (月票|推荐票|订阅|收藏|打赏) .*)?
      | end\ of\ (the\ )?chapter(\ [\w-]+)? | chapter\ ([\w-]+\ )?ends? | to\ be\ continued
      | (次[回话]に)?([続续]く|つづく)
      | (本章|全章|全文|正文)?(总?字数(统计)?|文字数|word\ count|words):?\ ?(约|about\ |approx\.?\ |~)*[0-9][0-9,]*\ ?(字|文字|words)?(左右)?
      | (本章|全章|全文|正文)?(共计?|约|approx\.?\ |about\ |~)+\ ?[0-9][0-9,]{2,}\ ?(字|文字|words)(左右)?
      ) [\s,。.·|/;()\[\]【】*—-]* )+$"
);

pattern!(THE_END, r"^(全[书文剧]完|第.{1,8}卷[ ·]*完|the end)$");

/// Whether `line`, without the marks around it, is a short remark that `pattern` matches.
pub fn is_remark_of(pattern: &Regex, line: &str) -> bool {
    // Speech belongs to the story, whatever it says.
    !is_speech(line)
        && line.chars().nth(MAX_REMARK_LEN).is_none()
        && pattern.is_match(&fold(line.trim_matches(|c| !is_letter(c))))
}

/// 本章完, "To be continued", or a count of words.
pub fn is_footer(line: &str) -> bool {
    is_remark_of(&FOOTER, line)
}

/// An imported chapter without its footer, and without the writer's notes after that.
pub fn story_of(text: &str) -> &str {
    let mut end = text.ceil_char_boundary(text.len() / 3);
    for line in text[end..].split_inclusive('\n') {
        let is_end =
            text[..end].ends_with('\n') && (is_footer(line) || is_remark_of(&THE_END, line));
        if is_end && !goes_on(&text[end..]) {
            return text[..end].trim_end_matches(|c: char| c.is_whitespace() || "-*_".contains(c));
        }
        end += line.len();
    }
    text
}

/// Whether people go on talking after the first line, which is then a part of the story, as on a screen.
fn goes_on(rest: &str) -> bool {
    let scene = rest.lines().skip(1).take(SCENE_LINES).take_while(|line| !line.starts_with('#'));
    scene.filter(|line| is_speech(line)).count() >= 3
}

fn is_speech(line: &str) -> bool {
    line.trim_start().starts_with(['“', '"', '「', '『', '‘'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_story_ends_at_its_first_footer() {
        let story =
            "潮水漫过了最后一级石阶，船家解开缆绳。\n\n“本章完。”说书人收了扇子，客人们陆续散去。";
        for rest in
            ["", "\n\n【本章完】", "\n---\n**第 12 章 完**\n## 设定\n- 船家", "\n\n全書完\n多谢"]
        {
            assert_eq!(story_of(&format!("{story}{rest}")), story);
        }
        let on_a_screen = format!("{story}\n【全书完】\n“完了？”\n“完了。”\n“走吧。”");
        assert_eq!(story_of(&on_a_screen), on_a_screen);
    }
}
