//! The kinds of moment and of outcome, and their names.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MomentKind {
    Possession,
    Turnover,
    HighTurnover,
    CounterAttack,
    FinalThirdEntry,
    BoxEntry,
    Press,
    RunInBehind,
    LineBreak,
    Switch,
    Cross,
    Pass,
    Shot,
    Goal,
    Corner,
    FreeKick,
    Penalty,
    ThrowIn,
    GoalKick,
    Sprint,
    Involvement,
    /// One of the stream's own events, such as `tackle` or a provider's `recovery`.
    Event(String),
}

#[rustfmt::skip]
const KINDS: [(MomentKind, &str, &str); 21] = {
    use MomentKind::*;
    [
        (Possession, "possession", "Possession"), (Turnover, "turnover", "Turnover"),
        (HighTurnover, "high-turnover", "High turnover"), (CounterAttack, "counter-attack", "Counter-attack"),
        (FinalThirdEntry, "final-third-entry", "Final-third entry"), (BoxEntry, "box-entry", "Box entry"),
        (Press, "press", "Press"), (RunInBehind, "run-in-behind", "Run in behind"),
        (LineBreak, "line-break", "Line break"), (Switch, "switch", "Switch"), (Cross, "cross", "Cross"),
        (Pass, "pass", "Pass"), (Shot, "shot", "Shot"), (Goal, "goal", "Goal"), (Corner, "corner", "Corner"),
        (FreeKick, "free-kick", "Free kick"), (Penalty, "penalty", "Penalty"), (ThrowIn, "throw-in", "Throw-in"),
        (GoalKick, "goal-kick", "Goal kick"), (Sprint, "sprint", "Sprint"),
        (Involvement, "involvement", "Involvement"),
    ]
};

impl MomentKind {
    /// Those that every match has.
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.into_iter().map(|(kind, ..)| kind)
    }

    /// Takes `high-turnover` or `High turnovers`. Any other word is taken for an event's name.
    pub fn named(text: &str) -> Self {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        let is_it =
            |kind: &Self| kind.name() == name || kind.plural().to_lowercase().replace(' ', "-") == name;
        Self::all().find(is_it).unwrap_or(Self::Event(name))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Event(name) => name,
            _ => self.words().0,
        }
    }

    pub fn title(&self) -> String {
        let Self::Event(name) = self else { return self.words().1.to_owned() };
        let mut letters = name.chars().map(|letter| if letter == '-' { ' ' } else { letter });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub fn plural(&self) -> String {
        let title = self.title();
        match title.strip_suffix("ry") {
            _ if *self == Self::RunInBehind => "Runs in behind".to_owned(),
            _ if *self == Self::Penalty => "Penalties".to_owned(),
            Some(stem) => format!("{stem}ries"),
            None => format!("{title}{}", if title.ends_with(['s', 'h']) { "es" } else { "s" }),
        }
    }

    /// The outcomes that a moment of this kind can have.
    pub fn endings(&self) -> &'static [Ending] {
        use Ending::*;
        match self {
            Self::Press => &[Won, Escaped],
            Self::Switch | Self::Cross | Self::Pass => &[Completed, Failed],
            Self::Shot => &[Goal, OnTarget, OffTarget, Blocked],
            Self::Goal => &[Goal],
            _ => &[Goal, Shot, Lost, Stoppage],
        }
    }

    fn words(&self) -> (&'static str, &'static str) {
        KINDS.into_iter().find(|(kind, ..)| kind == self).map_or(("", ""), |(_, name, title)| (name, title))
    }
}

impl fmt::Display for MomentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What came of a moment. For most kinds, that is how the team's possession ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    Goal,
    Shot,
    Lost,
    Stoppage,
    Won,
    Escaped,
    Completed,
    Failed,
    OnTarget,
    OffTarget,
    Blocked,
}

impl Ending {
    pub const ALL: [Self; 11] = {
        use Ending::*;
        [Goal, Shot, Lost, Stoppage, Won, Escaped, Completed, Failed, OnTarget, OffTarget, Blocked]
    };

    #[rustfmt::skip]
    pub fn name(self) -> &'static str {
        [
            "goal", "shot", "lost", "stoppage", "won", "escaped", "completed", "failed", "on-target", "off-target",
            "blocked",
        ][self as usize]
    }

    pub fn words(self) -> String {
        self.name().replace('-', " ")
    }

    /// A goal is also a shot, and on target.
    pub(super) fn includes(self, other: Self) -> bool {
        self == other || other == Self::Goal && matches!(self, Self::Shot | Self::OnTarget)
    }
}
