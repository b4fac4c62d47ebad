fn main() -> std::process::ExitCode {
    webnoveld::ctl::main()
}
