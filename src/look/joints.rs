//! Everyone's joints, as they are drawn.

use serde_json::{Map, Value};
use touchline_model::{State, Timeline};
use touchline_scene::{Bone, Figure};

/// Gives each person in `state` the `joints` of his figure, to the millimetre.
pub fn add(state: &mut State, timeline: &Timeline, figures: &[Figure]) {
    for person in state.players.iter_mut().chain(&mut state.officials) {
        let ix = timeline.find(&person.id);
        if let Some(figure) = figures.iter().find(|figure| Some(figure.ix) == ix) {
            person.extra.insert("joints".to_owned(), named(figure).into());
        }
    }
}

fn named(figure: &Figure) -> Map<String, Value> {
    let trunk = [("pelvis", Bone::Pelvis), ("neck", Bone::Neck), ("head", Bone::Head)];
    let limbs = ["left", "right"].into_iter().enumerate().flat_map(|(index, side)| {
        let bones = Bone::ARMS[index].into_iter().chain(Bone::LEGS[index]);
        let names = ["shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe"];
        names.into_iter().map(move |name| format!("{side}_{name}")).zip(bones)
    });
    let place =
        |bone| figure.joint(bone).pos.to_array().map(|metres| (f64::from(metres) * 1000.0).round() / 1000.0);
    let bones = trunk.into_iter().map(|(name, bone)| (name.to_owned(), bone)).chain(limbs);
    bones.map(|(name, bone)| (name, place(bone).into())).collect()
}
