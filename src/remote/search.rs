//! Looking for phrases on the web, through a server that has a `web_search` tool.

use serde_json::{Value, json};

use super::{Client, Error};
use crate::settings::SearchServer;
use crate::text::{name_key, one_line, shorten};

const RESULTS: u32 = 5;
/// The keys that hold a page's text. The title is left out, because sites echo the query there.
const BODY_KEYS: [&str; 8] =
    ["snippet", "content", "description", "text", "body", "summary", "excerpt", "abstract"];
const NO_RESULTS: [&str; 7] =
    ["no result", "0 results", "no match", "nothing found", "没有找到", "未找到", "无结果"];
const ADDRESS_KEYS: [&str; 3] = ["url", "link", "href"];

/// A page that has the phrase.
#[derive(Debug, PartialEq)]
pub struct Hit {
    pub url: Option<String>,
    pub passage: String,
}

/// The text of one result. It borrows, because many results may share one long URL.
struct Page<'r> {
    url: Option<&'r str>,
    text: &'r str,
}

/// The outcome for each phrase, or why none could be looked for.
pub fn look_up(
    server: &SearchServer,
    phrases: &[String],
) -> Result<Vec<Result<Option<Hit>, Error>>, Error> {
    let mut client = Client::new(&server.url, server.token.as_deref(), server.timeout);
    client.initialize()?;
    let outcome = |phrase: &String| {
        let result = client.call(
            "web_search",
            json!({ "query": format!("\"{phrase}\""), "max_results": RESULTS }),
        )?;
        hit(&result, phrase)
    };
    Ok(phrases.iter().map(outcome).collect())
}

fn hit(result: &Value, phrase: &str) -> Result<Option<Hit>, Error> {
    let texts =
        result["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
    let texts: Vec<_> = texts.map(|text| (text, serde_json::from_str::<Value>(text))).collect();
    let mut pages = Vec::new();
    let mut is_understood = collect(&result["structuredContent"], &mut pages);
    for (text, json) in &texts {
        is_understood |= match json {
            Ok(value) => collect(value, &mut pages),
            Err(_) => {
                pages.extend(listed(text));
                text.contains("://")
                    || NO_RESULTS.iter().any(|words| text.to_lowercase().contains(words))
            }
        };
    }
    if !is_understood && result["content"].as_array().is_none_or(|parts| !parts.is_empty()) {
        return Err(Error::Tool("its reply holds no results".to_owned()));
    }
    let key = name_key(phrase);
    // A search page echoes the query, alone in quotes. Copied speech has its punctuation.
    let echoes = [('"', '"'), ('“', '”'), ('「', '」')]
        .map(|(open, close)| format!("{open}{phrase}{close}"));
    let has_phrase = |page: &Page<'_>| {
        let text = echoes.iter().fold(page.text.to_owned(), |text, echo| text.replace(echo, ""));
        name_key(&text).contains(&key)
    };
    Ok(pages.into_iter().find(has_phrase).map(|page| Hit {
        url: page.url.map(str::to_owned),
        passage: shorten(&one_line(page.text), 200),
    }))
}

/// Adds the results found anywhere in `value`. Returns whether it had a result, or a list that is
/// empty.
fn collect<'r>(value: &'r Value, pages: &mut Vec<Page<'r>>) -> bool {
    match value {
        Value::Array(items) => {
            for item in items {
                collect(item, pages);
            }
            true
        }
        Value::String(text) if text.contains("://") => {
            pages.extend(listed(text));
            true
        }
        Value::Object(fields)
            if fields.get("error").is_some_and(|error| !error.is_null() && *error != false) =>
        {
            false
        }
        Value::Object(fields) => {
            match ADDRESS_KEYS.iter().find_map(|key| fields.get(*key)?.as_str()) {
                Some(url) => {
                    let bodies = BODY_KEYS.iter().filter_map(|key| fields.get(*key)?.as_str());
                    pages.extend(bodies.map(|text| Page { url: Some(url), text }));
                    true
                }
                None => fields.values().filter(|field| collect(field, pages)).count() > 0,
            }
        }
        _ => false,
    }
}

fn address(line: &str) -> Option<&str> {
    let start = line.find("http://").or(line.find("https://"))?;
    line[start..].split([' ', ')', '>', '）']).next()
}

/// Reads a plain-text list of results: the lines after each URL, up to the next result's title.
fn listed(text: &str) -> Vec<Page<'_>> {
    let is_title = |line: &str| {
        let line = line.to_lowercase();
        let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        (unnumbered.len() < line.len() && unnumbered.starts_with(['.', ')', '、']))
            || ["#", "**", "[", "title", "标题"]
                .iter()
                .any(|mark| line.trim_start_matches(['-', ' ']).starts_with(mark))
    };
    let is_body = |line: &str| {
        BODY_KEYS
            .iter()
            .chain(&["摘要", "内容"])
            .any(|label| line.to_lowercase().starts_with(label))
    };
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let mut pages = Vec::new();
    let mut url = None;
    // A text that comes before any address in its block of lines belongs to the next address.
    let mut block_has_address = false;
    for (at, line) in lines.iter().enumerate() {
        if line.is_empty() {
            block_has_address = false;
        }
        let next = lines.get(at + 1).and_then(|next| address(next));
        if let Some(found) = address(line) {
            // What follows an address on its line is the page's text.
            let rest = line.split_once(found).map_or("", |(_, rest)| rest);
            pages.push(Page { url: Some(found), text: rest });
            (url, block_has_address) = (Some(found), true);
        } else if is_body(line) {
            pages.push(Page { url: next.filter(|_| !block_has_address).or(url), text: line });
        } else if url.is_some()
            && !is_title(line)
            && (next.is_none() || lines.get(at + 1).is_some_and(|next| is_title(next)))
        {
            pages.push(Page { url, text: line });
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Option<String> {
        hit(&json!({ "content": [{ "type": "text", "text": text }] }), "檐角那串风铃被冻住了")
            .unwrap()
            .and_then(|hit| hit.url)
    }

    #[test]
    fn a_phrase_in_a_page_is_a_hit_in_any_layout() {
        for text in [
            r#"{"results": [{"title": "雪", "url": "http://a.test/1", "snippet": "那年，檐角那串風鈴被凍住了。"}]}"#,
            "1. 雪\n   http://a.test/1\n   那年，檐角那串风铃被冻住了。\n2. 雨\n   http://a.test/2\n   无关",
            "http://a.test/1 那年，檐角那串风铃被冻住了。",
            r#"[{"url": "http://a.test/1", "snippet": "他说：“檐角那串风铃被冻住了。”"}]"#,
            "Title: 雪\nDescription: 那年，檐角那串风铃被冻住了。\nURL: http://a.test/1",
        ] {
            assert_eq!(found(text).as_deref(), Some("http://a.test/1"), "{text}");
        }
    }

    #[test]
    fn a_long_list_under_a_long_address_is_read_without_copying_it() {
        let url = format!("http://a.test/{}", "a".repeat(1 << 20));
        let text = format!("{url}\n{}", "text\n".repeat(50_000));
        let pages = listed(&text);
        assert_eq!(pages.len(), 50_001);
        assert!(pages.iter().all(|page| page.url.map(str::as_ptr) == Some(text.as_ptr())));
    }

    #[test]
    fn an_echo_of_the_query_is_none() {
        for text in [
            r#"{"query": "檐角那串风铃被冻住了", "results": [{"title": "檐角那串风铃被冻住了 - 搜索", "url": "http://a.test/", "snippet": "无关"}]}"#,
            r#"[{"url": "http://a.test/", "snippet": "没有找到“檐角那串风铃被冻住了”的结果"}]"#,
            "Results for 檐角那串风铃被冻住了\n1. 檐角那串风铃被冻住了_搜索\nhttp://a.test/1\n无关\n\n檐角那串风铃被冻住了 - 小说网\nhttp://a.test/2\n无关",
        ] {
            assert_eq!(found(text), None, "{text}");
        }
    }

    #[test]
    fn a_failure_in_the_reply_s_text_is_no_pass() {
        let read =
            |text| hit(&json!({ "content": [{ "type": "text", "text": text }] }), "风铃").is_ok();
        assert!(
            !read(r#"{"error": "quota", "details": []}"#) && !read("Error: rate limit exceeded")
        );
        assert!(read("No results found.") && read("[]"));
    }
}
