use crate::touchline;

#[test]
fn help_ends_with_examples_and_a_slip_gets_a_suggestion() {
    assert!(
        touchline(&["stats", "--help"]).succeeds().stdout.contains("\n  touchline stats delivery/ --csv\n")
    );
    touchline(&["simulat"]).fails_with(2, "'simulate'");
}

#[test]
#[cfg(unix)]
fn bash_completes_a_commands_flags() {
    let script = touchline(&["completions", "bash"]).succeeds().stdout
        + "COMP_WORDS=(touchline simulate --kn) COMP_CWORD=2; _touchline touchline --kn simulate; echo $COMPREPLY";
    let scratch = crate::Scratch::new();
    std::fs::write(scratch.path("try"), script).unwrap();
    let run = crate::Run::of(std::process::Command::new("bash").arg(scratch.path("try")));
    assert_eq!(run.succeeds().stdout, "--knockout\n");
}
