fn main() -> std::process::ExitCode {
    webnoveld::server::main()
}
