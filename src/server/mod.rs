//! The `webnoveld` program: start-up, the two transports, and shutdown.

mod connections;
mod cors;
mod guard;
mod logging;
mod monitoring;
mod pace;
mod routes;
mod size;
mod stdio;
mod transfer;
mod welcome;

use std::error::Error;
use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;

use crate::library::Library;
use crate::mcp::{Service, Toolbox};
use crate::platform::instance::{Instance, log_file};
use crate::platform::process;
use crate::settings::{Flags, Settings};

/// How long calls in progress may take to finish once the server is told to stop.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);
const NETWORK_THREADS: usize = 2;
const CALL_THREADS: usize = crate::admission::MAX_RUNNING + 8;
/// Many systems allow only 1,024 or 256 by default, and connections alone may take 512.
const OPEN_FILES: u64 = 4096;

/// An MCP server that remembers a long serial and checks its continuity.
#[derive(Parser)]
#[command(name = "webnoveld", version)]
struct Arguments {
    /// Serve one local client on standard input and output, instead of HTTP
    #[arg(long)]
    stdio: bool,
    /// The address to listen on; 0.0.0.0 for the whole LAN [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS")]
    bind: Option<String>,
    /// The port to listen on [default: 8400]
    #[arg(long)]
    port: Option<String>,
    /// With --stdio, split replies that are longer than this into pages
    #[arg(long, value_name = "BYTES", requires = "stdio")]
    reply_bytes: Option<usize>,
    /// Log to a rotated file in the library, instead of standard error
    #[arg(long)]
    log_to_library: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn main() -> ExitCode {
    // If this fails, only the handling of `ulimit -f` is lost.
    let _ = process::survive_file_size_limit();
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("webnoveld: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let settings =
        Settings::load(&arguments.flags, &[("bind", arguments.bind), ("port", arguments.port)])?;
    let library = Library::open(&settings.root, settings.token.as_deref())
        .map_err(|error| format!("cannot open the library {}: {error}", settings.root.display()))?;
    logging::start(settings.log, arguments.log_to_library.then(|| log_file(library.root())));
    welcome::suggest_imports(&library);
    let mut library = library.with_embeddings(settings.embed.clone());
    library.engine.start_background_indexer()?;
    let toolbox = Toolbox::new(Arc::new(library), settings.presentation.clone());
    let toolbox = Arc::new(toolbox.searching(settings.search.clone()));
    process::raise_open_file_limit(OPEN_FILES);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(NETWORK_THREADS)
        .max_blocking_threads(CALL_THREADS)
        .enable_all()
        .build()?;
    let outcome = if arguments.stdio {
        let caller = toolbox.library().local_caller(arguments.flags.tenant(), "stdio")?;
        let service = Service::for_local(toolbox, caller, arguments.reply_bytes);
        runtime.block_on(serve_stdio(service, &settings))
    } else {
        runtime.block_on(serve_http(toolbox, &settings))
    };
    // A write whose client has gone may still be running. A read of standard input never ends.
    runtime.shutdown_timeout(if arguments.stdio {
        Duration::from_millis(500)
    } else {
        SHUTDOWN_TIMEOUT
    });
    outcome
}

async fn serve_stdio(service: Service, settings: &Settings) -> Result<(), Box<dyn Error>> {
    let stop = process::stop_signal()?;
    tokio::select! {
        outcome = stdio::serve(service, settings.max_body) => outcome,
        () = stop => Ok(()),
    }
}

async fn serve_http(toolbox: Arc<Toolbox>, settings: &Settings) -> Result<(), Box<dyn Error>> {
    let address = SocketAddr::new(settings.bind, settings.port);
    let listener = connections::listen(address).map_err(|error| {
        format!("cannot listen on {address}: {error}; choose another with --bind or --port")
    })?;
    let address = listener.local_addr()?;
    let stop = process::stop_signal()?;
    welcome::greet(toolbox.library(), address, settings, std::io::stdout().is_terminal())?;
    let registration = Instance::register(toolbox.library().root(), address)?;
    if registration.is_none() {
        tracing::warn!(
            "another server is using this library; webnovelctl will manage only that one"
        );
    }
    tokio::spawn(process::report_to_systemd());
    tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");

    connections::serve(listener, routes::router(toolbox, settings), stop).await;
    Ok(())
}
