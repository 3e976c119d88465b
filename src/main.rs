fn main() -> std::process::ExitCode {
    prunelab::Lab::standard().main()
}
