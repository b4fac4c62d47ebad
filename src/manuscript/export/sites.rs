//! A chapter as each publishing site wants it pasted.

use maud::{Markup, html};

use super::is_rule;
use super::sections::{Section, label};
use crate::manuscript::typography::single_line;
use crate::story::{ChapterName, vocabulary};
use crate::text::markup::{self, Emphasis, Kind, Line, Ruby, Run, shown};
use crate::text::{Language, pattern};

/// Japanese typesetting does not indent a paragraph that opens with one of these.
const OPENING_BRACKETS: [char; 8] = ['「', '『', '（', '(', '【', '〈', '《', '“'];

vocabulary!(Site { Qidian, Fanqie, Jinjiang, RoyalRoad, Kakuyomu, Narou });

pub struct Post {
    /// For the site's title field.
    pub title: String,
    /// The number and the title, for a file of several chapters.
    pub heading: String,
    pub text: String,
    /// With its emphasis, for a site that keeps it.
    pub html: Option<String>,
}

impl Site {
    pub fn usual_for(language: Language) -> Self {
        match language {
            Language::Simplified | Language::Traditional => Self::Qidian,
            Language::English => Self::RoyalRoad,
            Language::Japanese => Self::Kakuyomu,
        }
    }

    pub fn post(self, name: &ChapterName, title: &str, text: &str, language: Language) -> Post {
        let label = match (self, name) {
            (Self::Kakuyomu | Self::Narou, ChapterName::Number(number)) => format!("第{number}話"),
            _ => label(name, language),
        };
        let heading = shown(&Section::new(1, label, Some(title), language).heading);
        let title = match self {
            // These number the chapters themselves.
            Self::Fanqie | Self::Jinjiang if name.number().is_some() && !title.is_empty() => {
                shown(&markup::read_inline(&single_line(title), language))
            }
            _ => heading.clone(),
        };
        let mut lines = markup::read(text);
        lines.iter_mut().for_each(remove_indent);
        let html = (self == Self::RoyalRoad).then(|| as_html(&lines).into_string());
        Post { title, heading, text: self.as_text(&lines, language), html }
    }

    fn as_text(self, lines: &[Line], language: Language) -> String {
        let mut text = String::new();
        for line in lines {
            let blank_lines = match self {
                Self::Qidian | Self::Fanqie => 0,
                Self::Jinjiang | Self::RoyalRoad => 1,
                Self::Kakuyomu | Self::Narou => line.gap,
            };
            if !text.is_empty() {
                text += &"\n".repeat(blank_lines + 1);
            }
            let words = match line.kind {
                Kind::SceneBreak if is_rule(&line.runs) && language == Language::English => {
                    "* * *".to_owned()
                }
                Kind::SceneBreak if is_rule(&line.runs) => "＊　＊　＊".to_owned(),
                _ => line.runs.iter().map(|run| self.notation(run)).collect(),
            };
            text += match self {
                Self::Qidian | Self::Jinjiang => "　　",
                Self::Kakuyomu | Self::Narou
                    if !shown(&line.runs).starts_with(OPENING_BRACKETS) =>
                {
                    "　"
                }
                _ => "",
            };
            text += &words;
        }
        text
    }

    /// The longest base and the longest reading of ruby, in characters. `None` if the site has no ruby.
    fn ruby_limits(self) -> Option<(usize, usize)> {
        match self {
            Self::Kakuyomu => Some((20, 50)),
            Self::Narou => Some((10, 10)),
            _ => None,
        }
    }

    fn notation(self, Run { text, ruby, .. }: &Run) -> String {
        let fits = |reading: &str| {
            self.ruby_limits().is_some_and(|(base, most)| {
                text.chars().count() <= base && reading.chars().count() <= most
            })
        };
        match (ruby, self) {
            // The sites disagree on where a base starts unless a bar says so.
            (Some(Ruby::Reading { reading, .. }), _) if fits(reading) => {
                format!("｜{text}《{reading}》")
            }
            (Some(Ruby::Reading { reading, .. }), _) => {
                self.escaped(&format!("{text}（{reading}）"))
            }
            (Some(Ruby::Dots), Self::Kakuyomu) => format!("《《{text}》》"),
            (Some(Ruby::Dots), Self::Narou) => {
                text.chars().map(|c| format!("｜{c}《・》")).collect()
            }
            _ => self.escaped(text),
        }
    }

    /// Puts a bar before each bracket that the site would take for ruby.
    fn escaped(self, text: &str) -> String {
        pattern!(KANA_IN_BRACKETS, r"(\p{Han})([（(][\p{Hiragana}\p{Katakana}ー・]+[）)])");
        match self {
            Self::Kakuyomu => text.replace('《', "｜《"),
            Self::Narou => KANA_IN_BRACKETS.replace_all(text, "$1｜$2").replace('《', "｜《"),
            _ => text.to_owned(),
        }
    }
}

fn remove_indent(line: &mut Line) {
    for run in &mut line.runs {
        run.text = run.text.trim_start().to_owned();
        if !run.text.is_empty() {
            break;
        }
    }
}

fn as_html(lines: &[Line]) -> Markup {
    let run = |run: &Run| {
        let text = html! { (Site::RoyalRoad.notation(run)) };
        run.emphasis.iter().fold(text, |inner, emphasis| match emphasis {
            Emphasis::Bold => html! { strong { (inner) } },
            Emphasis::Italic => html! { em { (inner) } },
            Emphasis::Struck => html! { s { (inner) } },
        })
    };
    html! {
        @for Line { kind, runs, .. } in lines {
            @let words = html! { @for each in runs { (run(each)) } };
            @match kind {
                Kind::SceneBreak if is_rule(runs) => { hr; }
                Kind::Heading => p { strong { (words) } },
                Kind::Quote => blockquote { p { (words) } },
                _ => p { (words) },
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(site: Site, title: &str, text: &str) -> Post {
        site.post(&ChapterName::Number(7), title, text, Language::of_most(text))
    }

    #[test]
    fn each_chinese_site_gets_its_indent_blank_lines_and_title() {
        let text = "　　潮**来**了。\n\n\n---\n  “走，读《水经》。”";
        for (site, title, expected) in [
            (Site::Qidian, "第7章 夜航", "　　潮来了。\n　　＊　＊　＊\n　　“走，读《水经》。”"),
            (Site::Fanqie, "夜航", "潮来了。\n＊　＊　＊\n“走，读《水经》。”"),
            (Site::Jinjiang, "夜航", "　　潮来了。\n\n　　＊　＊　＊\n\n　　“走，读《水经》。”"),
        ] {
            let post = post(site, "夜航", text);
            assert_eq!([&*post.title, &post.text, &post.heading], [title, expected, "第7章 夜航"]);
        }
    }

    #[test]
    fn each_japanese_site_gets_its_own_ruby() {
        let text = "その舟《ふね》は《《まだ》》来ない。\n「｜灯《とてもとおくのあかりだ》と港（みなと）と《掟》だよ」";
        let kakuyomu = post(Site::Kakuyomu, "舟", text);
        assert_eq!(kakuyomu.title, "第7話 舟");
        assert_eq!(
            kakuyomu.text,
            "　その｜舟《ふね》は《《まだ》》来ない。\n「｜灯《とてもとおくのあかりだ》と港（みなと）と｜《掟》だよ」"
        );
        assert_eq!(
            post(Site::Narou, "舟", text).text,
            "　その｜舟《ふね》は｜ま《・》｜だ《・》来ない。\n「灯｜（とてもとおくのあかりだ）と港｜（みなと）と｜《掟》だよ」"
        );
    }

    #[test]
    fn royal_road_keeps_emphasis_and_nothing_else_is_markup() {
        let post =
            post(Site::RoyalRoad, "Low Water", "She *ran* <script>.\n***\nHe & she did not.");
        assert_eq!(post.title, "Chapter 7: Low Water");
        assert_eq!(post.text, "She ran <script>.\n\n* * *\n\nHe & she did not.");
        let html = "<p>She <em>ran</em> &lt;script&gt;.</p><hr><p>He &amp; she did not.</p>";
        assert_eq!(post.html.as_deref(), Some(html));
    }
}
