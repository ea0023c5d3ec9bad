//! The examples that end each command's `--help`.

use std::fmt::Write;

const TERMS: &str = "\
SOURCE is a file, a folder, - for standard input, a ws(s):// or http(s):// URL, or sim:SEED.
A time T is 754.2s or 754200ms (stream time), 67:30 or 45+2:10 (match clock), or goal:2.
Any may end with an offset, as in goal:2-10s.";

/// What each does, and its command line.
type Examples = &'static [(&'static str, &'static str)];

const OVERVIEW: Examples = &[
    #[cfg(feature = "viewer")]
    ("Watch a simulated match", "touchline"),
    #[cfg(feature = "viewer")]
    ("Play a replay; `watch` is the default command", "touchline match.ndjson.gz"),
    ("Send a match live", "touchline serve match.ndjson.gz"),
    ("Turn a provider's tracking files into a replay", "touchline convert delivery/ -o match.ndjson.gz"),
];

fn examples(command: &str) -> Examples {
    match command {
        "watch" => &[
            ("Play a replay from its second goal", "touchline watch match.ndjson.gz --at goal:2"),
            ("Watch live, and record", "touchline watch ws://127.0.0.1:4001 --record match.ndjson.gz"),
            ("Analyse a provider's files", "touchline watch delivery/ --camera tactical --overlay control"),
        ],
        "shot" => &[
            ("A goal, under floodlights", "touchline shot sim:7 --at goal:1 --theme night -o goal.png"),
            ("Team shapes", "touchline shot sim:7 --at 67:30 --camera tactical --overlay shape -o shape.png"),
        ],
        "clip" => &[
            ("Half a minute", "touchline clip sim:7 --from 67:10 --to 67:40 -o chance.mp4"),
            ("A reel for a phone", "touchline clip sim:7 --highlights --size 1080x1920 -o reel.mp4"),
        ],
        "air" => &[
            (
                "A live match, to a streaming service",
                "touchline air ws://127.0.0.1:4001 -o rtmp://127.0.0.1/live/KEY",
            ),
            ("A replay, as HLS for a web server", "touchline air match.ndjson.gz -o tv/index.m3u8"),
            ("Look at what would go out", "touchline air sim:7 -o - | ffplay -"),
        ],
        "info" => &[
            ("A summary, with the goals' times", "touchline info match.ndjson.gz"),
            ("The same for a script", "touchline info delivery/ --json"),
        ],
        "check" => &[
            ("A file", "touchline check match.ndjson.gz"),
            ("A running producer, until Ctrl-C", "touchline check ws://127.0.0.1:4001"),
        ],
        "look" => &[
            ("A moment in words, with a map", "touchline look sim:7 --at goal:1"),
            ("Positions at 50 Hz", "touchline look sim:7 --at 60s --to 65s --step 20ms --json"),
        ],
        "stats" => &[
            ("Every player's running, for a spreadsheet", "touchline stats delivery/ --csv"),
            ("The second half, without the ball", "touchline stats sim:7 --from 45:00 --possession out"),
            ("Shape and control at a moment", "touchline stats sim:7 --at 67:30 --control-at 30,-15"),
            ("A report to send to a colleague", "touchline stats sim:7 -o report.html"),
        ],
        "find" => &[
            ("One team's high turnovers", "touchline find high-turnover sim:7 --team home"),
            ("A season's, as a playlist", "touchline find high-turnover season/ --outcome shot -o won.json"),
            ("Situations like one, as pictures", "touchline find like sim:7 season/ --at 67:30 -o like.html"),
        ],
        "convert" => &[
            ("A table for pandas or polars", "touchline convert match.ndjson.gz -o tracking.parquet"),
            ("Import", "touchline convert meta.xml tracking.dat -o match.ndjson.gz"),
            ("Record a live match", "touchline convert ws://127.0.0.1:4001 -o match.ndjson.gz"),
            ("Cut a replay into chunks for a web server", "touchline convert match.ndjson.gz -o chunks/"),
        ],
        "simulate" => &[
            ("A full match", "touchline simulate --seed 7 -o match.ndjson.gz"),
            ("A short cup tie", "touchline simulate --minutes 10 --knockout --teams mine.toml -o -"),
        ],
        "serve" => &[
            ("Two matches at once", "touchline serve match.ndjson.gz sim:7"),
            (
                "Relay another server to the network",
                "touchline serve ws://127.0.0.1:4002 --listen 0.0.0.0:4001",
            ),
            ("Publish standard input for a CDN", "touchline serve - --publish s3://bucket/prefix"),
        ],
        "site" => &[
            ("Two matches, for any web server", "touchline site match.ndjson.gz sim:7 -o site/"),
            (
                "Add one, with link previews",
                "touchline site delivery/ -o site/ --site-url https://example.com/tv/",
            ),
        ],
        "bench" => &[
            ("Loading and seeking", "touchline bench load match.ndjson.gz"),
            #[cfg(feature = "viewer")]
            ("Drawing", "touchline bench render sim:7 --quality medium --frames 100 --baseline"),
            ("A running server", "touchline bench fanout ws://127.0.0.1:4001 --clients 3000"),
        ],
        "schema" => &[("Print it", "touchline schema")],
        "completions" => &[
            ("bash, in ~/.bashrc", "source <(touchline completions bash)"),
            ("zsh, in ~/.zshrc after compinit", "source <(touchline completions zsh)"),
            ("fish", "touchline completions fish > ~/.config/fish/completions/touchline.fish"),
        ],
        _ => &[],
    }
}

pub fn with_examples(root: clap::Command) -> clap::Command {
    let with_own = |command: clap::Command| {
        let text = section(&command, examples(command.get_name()));
        command.after_help(text)
    };
    let overview = section(&root, OVERVIEW);
    root.after_help(format!("{overview}\n{TERMS}")).mut_subcommands(with_own)
}

fn section(command: &clap::Command, examples: Examples) -> String {
    let heading = command.get_styles().get_header();
    let mut text = format!("{heading}Examples:{heading:#}\n");
    for (purpose, line) in examples {
        _ = writeln!(text, "  # {purpose}\n  {line}");
    }
    if command.get_arguments().any(|arg| arg.get_value_names().is_some_and(|names| names == ["T"])) {
        _ = write!(text, "\n{TERMS}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Parses the call of `touchline` in a line of shell.
    fn parse(line: &str) {
        let call = line[line.find("touchline").unwrap()..].split(['>', '<', ')', '|']).next().unwrap();
        let args = shlex::split(call).unwrap().into_iter().map(Into::into).collect();
        if let Err(error) = crate::parse(args) {
            panic!("{line}\n{error}");
        }
    }

    #[test]
    fn every_command_has_examples_and_they_parse() {
        OVERVIEW.iter().for_each(|(_, line)| parse(line));
        for command in crate::command().get_subcommands() {
            let examples = examples(command.get_name());
            assert!(!examples.is_empty(), "{command} has no examples");
            examples.iter().for_each(|(_, line)| parse(line));
        }
    }

    #[test]
    #[cfg(feature = "viewer")]
    fn the_commands_in_the_manual_parse() {
        let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
        let text: String =
            pages.filter_map(|page| std::fs::read_to_string(page.unwrap().path()).ok()).collect();
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let calls: Vec<_> =
            blocks.flat_map(str::lines).filter(|line| line.starts_with("touchline ")).collect();
        assert!(calls.len() > 10);
        calls.into_iter().for_each(parse);
    }
}
