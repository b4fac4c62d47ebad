//! Settings: flags, then `WEBNOVEL_*` variables, then a TOML file.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::ops::RangeBounds;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use config::{Config, Environment, File, FileFormat};
use tracing::level_filters::LevelFilter;
use ureq::http::Uri;

use crate::story::{TenantId, vocabulary};
use crate::text::decode;

const DEFAULT_FILE: &str = "webnovel.toml";
const LOCALHOST: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const KEYS: [&str; 18] = [
    "root",
    "bind",
    "port",
    "token",
    "max_body",
    "allowed_origins",
    "log",
    "status_footer",
    "brief_chars",
    "brief_rules",
    "brief_rules_chars",
    "structure",
    "search_url",
    "search_token",
    "search_timeout_ms",
    "embed_url",
    "embed_model",
    "embed_token",
];

/// The flags that both programs take.
#[derive(clap::Args, Debug)]
pub struct Flags {
    /// The library's folder [default: ./books]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub root: Option<String>,
    /// A TOML file of settings [default: ./webnovel.toml, if it exists]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The tenant to act as, in webnovelctl and with --stdio [default: default]
    #[arg(long, global = true, value_parser = parse_tenant)]
    pub tenant: Option<TenantId>,
}

impl Flags {
    pub fn tenant(&self) -> TenantId {
        self.tenant.clone().unwrap_or_default()
    }

    /// An installed server's file is read only when nothing else says which library is meant.
    fn settings_file(&self) -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let of_user =
            std::env::home_dir().map(|home| home.join(".config/webnovel").join(DEFAULT_FILE));
        let installed = of_user.into_iter().chain([Path::new("/etc/webnovel").join(DEFAULT_FILE)]);
        let installed =
            installed.filter(|_| self.root.is_none() && variable("WEBNOVEL_ROOT").is_none());
        let found = || {
            [PathBuf::from(DEFAULT_FILE)].into_iter().chain(installed).find(|path| path.exists())
        };
        self.config.clone().or(variable("WEBNOVEL_CONFIG").map(PathBuf::from)).or_else(found)
    }
}

pub fn parse_tenant(name: &str) -> Result<TenantId, &'static str> {
    TenantId::parse(name).ok_or("expected 1-64 letters, digits, - or _")
}

pub struct Settings {
    /// The file that was read.
    pub file: Option<PathBuf>,
    pub root: PathBuf,
    pub bind: IpAddr,
    pub port: u16,
    pub token: Option<String>,
    pub max_body: usize,
    pub allowed_origins: Vec<String>,
    pub log: LevelFilter,
    pub presentation: Presentation,
    pub search: Option<SearchServer>,
    pub embed: Option<EmbedServer>,
}

/// The web-search MCP server that the plagiarism check asks.
#[derive(Clone)]
pub struct SearchServer {
    pub url: String,
    pub token: Option<String>,
    /// For the whole check.
    pub timeout: Duration,
}

/// The OpenAI-compatible endpoint that search by meaning asks.
#[derive(Clone)]
pub struct EmbedServer {
    pub url: String,
    pub model: Option<String>,
    pub token: Option<String>,
}

/// The settings that shape replies.
#[derive(Clone, Debug)]
pub struct Presentation {
    pub status_footer: bool,
    /// By default it depends on the book's language.
    pub brief_chars: Option<usize>,
    /// The most that the guide's rules take of a brief; 0 for none.
    pub rules_chars: usize,
    pub structure: Structure,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            status_footer: true,
            brief_chars: None,
            rules_chars: 2400,
            structure: Structure::Summary,
        }
    }
}

vocabulary!(Structure { Summary, Full, Off });

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the settings file {path}: {cause}")]
    File { path: String, cause: String },
    #[error("bad value for the setting {key} (WEBNOVEL_{}): expected {expected}", key.to_uppercase())]
    Value { key: &'static str, expected: &'static str },
    #[error("cannot read the settings: {0}")]
    Config(#[from] config::ConfigError),
}

impl Settings {
    /// `overrides` are the program's own flags, by key.
    pub fn load(flags: &Flags, overrides: &[(&str, Option<String>)]) -> Result<Self, Error> {
        let mut builder = Config::builder();
        let file = flags.settings_file();
        if let Some(path) = &file {
            let entries = read_file(path)
                .map_err(|cause| Error::File { path: path.display().to_string(), cause })?;
            for (key, value) in entries {
                builder = builder.set_default(key, value)?;
            }
        }
        builder = builder.add_source(Environment::with_prefix("WEBNOVEL").ignore_empty(true));
        for (key, value) in overrides.iter().chain(&[("root", flags.root.clone())]) {
            builder = builder.set_override_option(*key, value.clone())?;
        }
        Self::read(&builder.build()?, file)
    }

    fn read(config: &Config, file: Option<PathBuf>) -> Result<Self, Error> {
        let address = |text: &str| if text == "localhost" { Some(LOCALHOST) } else { parsed(text) };
        let size = |text: &str| parse_size(text).filter(|&size| size > 0);
        let bind = value(config, "bind", "an IP address, such as 0.0.0.0", address)?;
        let max_body = value(config, "max_body", "a size, such as 33554432 or 32MiB", size)?;
        let expected = "origins such as https://example.com, separated by commas";
        let allowed_origins = value(config, "allowed_origins", expected, origins)?;
        let log = value(config, "log", "off, error, warn, info or debug", parsed)?;
        Ok(Self {
            file,
            root: value(config, "root", "a folder", parsed)?.unwrap_or_else(|| "./books".into()),
            bind: bind.unwrap_or(LOCALHOST),
            port: value(config, "port", "a number from 0 to 65535", parsed)?.unwrap_or(8400),
            token: token(config, "token")?,
            max_body: max_body.unwrap_or(32 << 20),
            allowed_origins: allowed_origins.unwrap_or_default(),
            log: log.unwrap_or(LevelFilter::INFO),
            presentation: read_presentation(config)?,
            search: read_search_server(config)?,
            embed: read_embed_server(config)?,
        })
    }
}

fn read_presentation(config: &Config) -> Result<Presentation, Error> {
    let default = Presentation::default();
    let footer = value(config, "status_footer", "full or off", switch(&["full"], &["off"]))?;
    let on_or_off = switch(&["on", "true"], &["off", "false"]);
    let has_rules = value(config, "brief_rules", "on or off", on_or_off)?.unwrap_or(true);
    let rules = value(config, "brief_rules_chars", "a number from 0 to 6000", within(0..=6000))?;
    let lowercase = |text: &str| parsed(&text.to_lowercase());
    let structure = value(config, "structure", "summary, full or off", lowercase)?;
    Ok(Presentation {
        status_footer: footer.unwrap_or(default.status_footer),
        brief_chars: value(config, "brief_chars", "a number from 500", within(500..))?,
        rules_chars: if has_rules { rules.unwrap_or(default.rules_chars) } else { 0 },
        structure: structure.unwrap_or(default.structure),
    })
}

fn read_search_server(config: &Config) -> Result<Option<SearchServer>, Error> {
    let ms = value(config, "search_timeout_ms", "a number from 1 to 600000", within(1..=600_000))?;
    let timeout = Duration::from_millis(ms.unwrap_or(30_000) as u64);
    let token = token(config, "search_token")?;
    Ok(url(config, "search_url")?.map(|url| SearchServer { url, token, timeout }))
}

fn read_embed_server(config: &Config) -> Result<Option<EmbedServer>, Error> {
    let model = value(config, "embed_model", "the name of a model", parsed)?;
    let token = token(config, "embed_token")?;
    let url = url(config, "embed_url")?;
    Ok(url.map(|url| EmbedServer { url: embeddings_route(&url), model, token }))
}

fn token(config: &Config, key: &'static str) -> Result<Option<String>, Error> {
    value(config, key, "ASCII characters and no spaces", |text| {
        text.chars().all(|c| c.is_ascii_graphic()).then(|| text.to_owned())
    })
}

fn url(config: &Config, key: &'static str) -> Result<Option<String>, Error> {
    value(config, key, "an http or https URL", |text| {
        matches!(parsed::<Uri>(text)?.scheme_str(), Some("http" | "https")).then(|| text.to_owned())
    })
}

fn within(range: impl RangeBounds<usize>) -> impl Fn(&str) -> Option<usize> {
    move |text| parsed(text).filter(|number| range.contains(number))
}

fn switch(on: &[&str], off: &[&str]) -> impl Fn(&str) -> Option<bool> {
    |text| {
        let is_in = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        (is_in(on) || is_in(off)).then(|| is_in(on))
    }
}

/// Reads one setting. The error never quotes the value, which may be a token.
fn value<T>(
    config: &Config,
    key: &'static str,
    expected: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Error> {
    let text = match config.get_string(key) {
        Err(config::ConfigError::NotFound(_)) => return Ok(None),
        text => text.or_else(|_| config.get::<Vec<String>>(key).map(|list| list.join(","))).ok(),
    };
    let parsed = text.and_then(|text| parse(Some(text.trim()).filter(|text| !text.is_empty())?));
    parsed.map(Some).ok_or(Error::Value { key, expected })
}

/// Providers publish a base such as `https://host/v1` more often than the route itself.
fn embeddings_route(url: &str) -> String {
    let base = url.trim_end_matches('/');
    let last = base.rsplit('/').next().unwrap_or_default();
    let is_version = last.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    match base.matches('/').count() {
        2 => format!("{base}/v1/embeddings"),
        _ if is_version => format!("{base}/embeddings"),
        _ => url.to_owned(),
    }
}

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

pub fn parse_size(text: &str) -> Option<usize> {
    let text = text.to_lowercase();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = match &text[digits.len()..] {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return None,
    };
    digits.trim().parse::<usize>().ok()?.checked_mul(1 << shift)
}

fn origins(text: &str) -> Option<Vec<String>> {
    let origins = text.split(',').map(|origin| origin.trim().trim_end_matches('/').to_lowercase());
    origins.map(|origin| origin.contains("://").then_some(origin)).collect()
}

/// The library that a settings file names.
pub fn root_in_file(path: &Path) -> Option<PathBuf> {
    let (_, root) = read_file(path).ok()?.into_iter().find(|(key, _)| key == "root")?;
    root.into_string().ok().map(PathBuf::from)
}

fn read_file(path: &Path) -> Result<Vec<(String, config::Value)>, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let text = decode(&bytes).ok_or("it is not text; save it as UTF-8")?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The parser's own message quotes the line, which may hold a token.
    if let Err(error) = toml::from_str::<toml::Table>(&text) {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        return Err(format!("line {line} is not valid TOML: {}", error.message()));
    }
    let file = Config::builder().add_source(File::from_str(&text, FileFormat::Toml)).build();
    let entries: HashMap<String, config::Value> =
        file.and_then(Config::try_deserialize).map_err(|error| error.to_string())?;
    let known = entries.into_iter().map(|(written, value)| {
        let key = written.to_lowercase().replace('-', "_");
        match key.strip_prefix("webnovel_").unwrap_or(&key) {
            key if KEYS.contains(&key) => Ok((key.to_owned(), value)),
            _ => {
                Err(format!("there is no setting {written}; the settings are {}", KEYS.join(", ")))
            }
        }
    });
    known.collect()
}
