//! The toolbox as an MCP server.

use std::sync::{Arc, LazyLock};

use axum::http::request::Parts;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value};

use super::call::Call;
use super::tools::{Definition, TOOLS};
use super::{Client, Toolbox, prompts, resources};
use crate::features::documents;
use crate::guide::{Guide, handout};
use crate::http::reached_at;
use crate::library::{Caller, Code, ExternalService};
use crate::text::Language;

static INSTRUCTIONS: LazyLock<String> =
    LazyLock::new(|| handout(&Guide::new(Language::English, None, Vec::new()), &[]));

/// The lists change only with the binary and its settings.
const LIST_LIFETIME_MS: u64 = 300_000;

/// The tool list. `review` is marked as open-world only if the caller can search the web.
pub(super) fn listed(searches_the_web: bool) -> &'static [Tool] {
    static LISTS: LazyLock<[Vec<Tool>; 2]> = LazyLock::new(|| {
        [false, true].map(|searches| TOOLS.iter().map(|tool| listing(tool, searches)).collect())
    });
    &LISTS[usize::from(searches_the_web)]
}

fn listing(tool: &Definition, searches_the_web: bool) -> Tool {
    let hints = ToolAnnotations::new()
        .read_only(tool.read_only)
        .open_world(searches_the_web && tool.name == "review");
    // Nothing that a write replaces is lost: the chain keeps it.
    let hints = if tool.read_only { hints } else { hints.destructive(false) };
    Tool::new(tool.full_name(), tool.description, tool.shape.publish()).with_annotations(hints)
}

#[derive(Clone)]
pub struct Service {
    toolbox: Arc<Toolbox>,
    /// The caller over stdio. Over HTTP, each request carries its own.
    local: Option<Caller>,
    reply_bytes: Option<usize>,
}

impl Service {
    pub fn over_http(toolbox: Arc<Toolbox>) -> Self {
        Self { toolbox, local: None, reply_bytes: None }
    }

    pub fn for_local(toolbox: Arc<Toolbox>, caller: Caller, reply_bytes: Option<usize>) -> Self {
        Self { toolbox, local: Some(caller), reply_bytes }
    }

    /// Runs `work` for the request's caller, off the async threads.
    async fn as_caller<T: Send + 'static>(
        &self,
        context: &RequestContext<RoleServer>,
        work: impl FnOnce(&Toolbox, &Caller) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let http = context.extensions.get::<Parts>();
        let authenticated = http.and_then(|parts| parts.extensions.get::<Caller>());
        let caller = authenticated.or(self.local.as_ref()).cloned();
        let caller =
            caller.ok_or_else(|| ErrorData::invalid_request("the request has no token", None))?;
        let toolbox = Arc::clone(&self.toolbox);
        let outcome = tokio::task::spawn_blocking(move || work(&toolbox, &caller)).await;
        outcome.map_err(|_| ErrorData::internal_error("the call failed inside the server", None))
    }

    /// Runs `work` for a prompt or a resource. Its errors become protocol errors.
    async fn serve<T: Send + 'static>(
        &self,
        context: &RequestContext<RoleServer>,
        arguments: Map<String, Value>,
        missing: fn(String) -> ErrorData,
        work: impl FnOnce(&mut Call<'_>, &Map<String, Value>) -> crate::library::Result<T>
        + Send
        + 'static,
    ) -> Result<T, ErrorData> {
        let served = self.as_caller(context, move |toolbox, caller| {
            let mut call = Call::new(toolbox, caller, &arguments);
            let outcome =
                toolbox.library.engine.admit(caller).and_then(|()| work(&mut call, &arguments));
            outcome.map_err(|error| match (error.code, call.localizer().explain(&error.message)) {
                (Code::NotFound | Code::BookNotFound, why) => missing(why),
                (Code::InvalidArguments | Code::Limit | Code::Forbidden, why) => invalid(why),
                (_, why) => ErrorData::internal_error(why, None),
            })
        });
        served.await?
    }
}

fn invalid(why: String) -> ErrorData {
    ErrorData::invalid_params(why, None)
}

impl ServerHandler for Service {
    fn get_info(&self) -> ServerConfig {
        let capabilities =
            ServerCapabilities::builder().enable_tools().enable_prompts().enable_resources();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("webnoveld", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS.as_str())
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        listed(self.toolbox.search.is_some()).iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let searches_the_web = self.as_caller(&context, |toolbox, caller| {
            toolbox.search.is_some()
                && toolbox.library.engine.shares(caller.tenant(), ExternalService::Plagiarism)
        });
        Ok(ListToolsResult::with_all_items(listed(searches_the_web.await?).to_vec())
            .with_ttl_ms(LIST_LIFETIME_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let http = context.extensions.get::<Parts>();
        let reply_bytes = http
            .and_then(|parts| parts.headers.get("x-reply-bytes")?.to_str().ok()?.parse().ok())
            .or(self.reply_bytes);
        let client =
            Some(Client { reply_bytes, origin: http.and_then(|parts| reached_at(&parts.headers)) });
        let answer = self.as_caller(&context, move |toolbox, caller| {
            toolbox.call(caller, &request.name, request.arguments.unwrap_or_default(), client)
        });
        let answer = answer.await?;
        let content = vec![ContentBlock::text(answer.text)];
        let result =
            if answer.error.is_some() { CallToolResult::error } else { CallToolResult::success };
        Ok(result(content).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let listed = self.as_caller(&context, |toolbox, _| {
            prompts::list(&documents::library_guide(toolbox.library.root(), Language::English))
        });
        Ok(ListPromptsResult::with_all_items(listed.await?)
            .with_ttl_ms(LIST_LIFETIME_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let prompt = self.serve(&context, arguments, invalid, move |call, given| {
            prompts::get(call, &request.name, given)
        });
        Ok(prompt.await?.into())
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates())
            .with_ttl_ms(LIST_LIFETIME_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let cursor = request.and_then(|request| request.cursor);
        let page = self.serve(&context, Map::new(), invalid, move |call, _| {
            resources::list(call, cursor.as_deref())
        });
        let (page, next) = page.await?;
        let mut listed = ListResourcesResult::with_all_items(page);
        listed.next_cursor = next;
        Ok(listed.with_ttl_ms(0).with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let missing = |why| ErrorData::resource_not_found(why, None);
        let contents = self.serve(&context, Map::new(), missing, move |call, _| {
            resources::read(call, &request.uri)
        });
        let read = ReadResourceResult::new(vec![contents.await?]);
        Ok(read.with_ttl_ms(0).with_cache_scope(CacheScope::Private).into())
    }
}
