//! The toolbox as an MCP server.

use std::sync::{Arc, LazyLock};

use axum::http::request::Parts;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::tools::TOOLS;
use super::{PREFIX, Toolbox};
use crate::library::Caller;

const INSTRUCTIONS: &str = "Memory and continuity gate for a serial novel. Start with webnovel_status \
    (webnovel_init for a new book). For each chapter: webnovel_context, write it, then webnovel_commit \
    with the text and the facts that changed. Every tool takes bookId (optional with one book) and json.";

/// The list changes only with the binary.
const LIST_LIFETIME_MS: u64 = 300_000;

pub(super) static LISTED: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let listed = TOOLS.iter().map(|tool| {
        let hints = ToolAnnotations::new().read_only(tool.read_only);
        // Nothing that a write replaces is lost: the chain keeps it.
        let hints = if tool.read_only { hints } else { hints.destructive(false) };
        Tool::new(format!("{PREFIX}{}", tool.name), tool.description, tool.shape.publish())
            .with_annotations(hints)
    });
    listed.collect()
});

#[derive(Clone)]
pub struct Service {
    toolbox: Arc<Toolbox>,
    /// Over stdio. Over HTTP each request carries its own caller.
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
}

impl ServerHandler for Service {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("webnoveld", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        LISTED.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(LISTED.clone())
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
        let authenticated = http.and_then(|parts| parts.extensions.get::<Caller>());
        let caller = authenticated.or(self.local.as_ref()).cloned();
        let caller =
            caller.ok_or_else(|| ErrorData::invalid_request("the request has no token", None))?;
        let toolbox = Arc::clone(&self.toolbox);
        let call = move || {
            toolbox.call(&caller, &request.name, request.arguments.unwrap_or_default(), reply_bytes)
        };
        let answer = tokio::task::spawn_blocking(call).await;
        let answer = answer
            .map_err(|_| ErrorData::internal_error("the call failed inside the server", None))?;
        let content = vec![ContentBlock::text(answer.text)];
        Ok(if answer.refusal.is_some() {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }
}
