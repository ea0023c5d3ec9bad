//! A single-pass parser for well-formed state frames, which are nearly all the bytes of a stream.
//!
//! It takes known fields in any order and gives up on anything else (an escape, an unknown field, a null),
//! leaving that object to the tolerant parser. A test holds the two to the same results.
//!
//! With it the whole decoder, limits included, runs 28% fewer instructions than serde_json takes to fill a derived
//! type from lines already cut: 396 against 550 million for `replays/goal.ndjson.gz`, by `examples/parse_frames.rs`.

use glam::{Vec2, Vec3};
use serde_json::Value;

use crate::limits::{MAX_ABS_T, MAX_COORDINATE};
use crate::{Anim, BallState, Landmark, Millis, PlayerState, Skeleton, State};

/// The frame at the start of `bytes`, and its length. A missing `facing` is NaN.
pub(super) fn parse(bytes: &[u8]) -> Option<(State, usize)> {
    let mut cursor = Cursor { rest: bytes };
    let mut state = State::default();
    let mut required = [false; 4];
    cursor.object(|cursor, key| {
        match key {
            b"type" => required[0] = (cursor.bytes()? == b"state").then_some(true)?,
            b"t" => {
                state.t = cursor.number().filter(|t| t.abs() <= MAX_ABS_T)?.round() as Millis;
                required[1] = true;
            }
            b"ball" => (state.ball, required[2]) = (cursor.ball()?, true),
            b"players" => (state.players, required[3]) = (cursor.players(22)?, true),
            b"period" => {
                let period = cursor.number()?;
                state.period = Some((f64::from(period as u8) == period).then_some(period as u8)?);
            }
            b"clock_display" => state.clock_display = Some(cursor.text()?.to_owned()),
            b"x_live" => state.live = Some(cursor.boolean()?),
            b"x_possession" => state.possession = Some(cursor.text()?.into()),
            b"x_officials" => state.officials = cursor.players(3)?,
            _ => return None,
        }
        Some(())
    })?;
    (required == [true; 4]).then(|| (state, bytes.len() - cursor.rest.len()))
}

struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    fn ball(&mut self) -> Option<BallState> {
        let mut ball = BallState::at(Vec3::NAN);
        self.object(|cursor, key| {
            match key {
                b"pos" => ball.pos = Vec3::from(cursor.point()?),
                b"vel" => ball.vel = Some(Vec3::from(cursor.point()?)),
                b"carrier" => ball.carrier = Some(cursor.text()?.into()),
                b"x_tracked" => ball.tracked = cursor.boolean()?,
                _ => return None,
            }
            Some(())
        })?;
        (!ball.pos.x.is_nan()).then_some(ball)
    }

    fn players(&mut self, expected: usize) -> Option<Vec<PlayerState>> {
        let mut players = Vec::with_capacity(expected);
        self.expect(b'[')?;
        if self.eat(b']') {
            return Some(players);
        }
        loop {
            players.push(PlayerState { pos: Vec2::NAN, facing: f32::NAN, ..PlayerState::default() });
            self.player(players.last_mut()?)?;
            if !self.eat(b',') {
                return self.expect(b']').map(|()| players);
            }
        }
    }

    #[inline]
    fn player(&mut self, player: &mut PlayerState) -> Option<()> {
        self.object(|cursor, key| {
            match key {
                b"id" => player.id = cursor.text()?.into(),
                b"pos" => player.pos = Vec2::from(cursor.point()?),
                b"facing" => player.facing = cursor.coordinate()?,
                b"anim" => {
                    let name = cursor.bytes()?;
                    player.anim = Anim::ALL[Anim::NAMES.iter().position(|known| known.as_bytes() == name)?];
                }
                b"has_ball" => player.has_ball = Some(cursor.boolean()?),
                b"fatigue" => player.fatigue = Some(cursor.coordinate()?),
                b"x_estimated" => player.estimated = cursor.boolean()?,
                b"x_joints" => _ = player.extra.insert(Skeleton::FIELD.to_owned(), cursor.joints()?),
                _ => return None,
            }
            Some(())
        })?;
        (!player.id.is_empty() && !player.pos.x.is_nan()).then_some(())
    }

    /// A whole skeleton, in whole centimetres.
    #[inline(never)]
    fn joints(&mut self) -> Option<Value> {
        let mut values = Vec::with_capacity(3 * Landmark::COUNT);
        for index in 0..3 * Landmark::COUNT {
            self.expect(if index == 0 { b'[' } else { b',' })?;
            let sign = if self.eat(b'-') { -1 } else { 1 };
            let digits = self.rest.iter().take(5).position(|byte| !byte.is_ascii_digit())?;
            let (whole, rest) = self.rest.split_at(digits);
            let whole = whole.iter().fold(0, |whole, digit| whole * 10 + i64::from(digit - b'0'));
            values.push((digits > 0).then(|| Value::from(sign * whole))?);
            self.rest = rest;
        }
        self.expect(b']').map(|()| values.into())
    }

    #[inline(always)]
    fn object(&mut self, mut field: impl FnMut(&mut Self, &'a [u8]) -> Option<()>) -> Option<()> {
        self.expect(b'{')?;
        loop {
            let key = self.bytes()?;
            self.expect(b':')?;
            field(self, key)?;
            if !self.eat(b',') {
                return self.expect(b'}');
            }
        }
    }

    #[inline(always)]
    fn point<const N: usize>(&mut self) -> Option<[f32; N]> {
        let mut point = [0.0; N];
        for (index, coordinate) in point.iter_mut().enumerate() {
            self.expect(if index == 0 { b'[' } else { b',' })?;
            *coordinate = self.coordinate()?;
        }
        self.expect(b']').map(|()| point)
    }

    #[inline(always)]
    fn coordinate(&mut self) -> Option<f32> {
        self.number().map(|number| number as f32).filter(|number| number.abs() <= MAX_COORDINATE)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        self.rest = self.rest.trim_ascii_start();
        let (number, length) =
            plain_decimal(self.rest).or_else(|| fast_float2::parse_partial(self.rest).ok())?;
        self.rest = &self.rest[length..];
        Some(number)
    }

    fn boolean(&mut self) -> Option<bool> {
        let rest = self.rest.trim_ascii_start();
        let value = rest.starts_with(b"true");
        self.rest = rest.strip_prefix(if value { &b"true"[..] } else { b"false" })?;
        Some(value)
    }

    #[inline(always)]
    fn text(&mut self) -> Option<&'a str> {
        std::str::from_utf8(self.bytes()?).ok()
    }

    #[inline(always)]
    fn bytes(&mut self) -> Option<&'a [u8]> {
        self.expect(b'"')?;
        let length = self.rest.iter().position(|&byte| byte == b'"' || byte == b'\\' || byte < b' ')?;
        let (content, rest) = self.rest.split_at(length);
        self.rest = rest.strip_prefix(b"\"")?;
        Some(content)
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Option<()> {
        self.eat(byte).then_some(())
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        if self.rest.first() != Some(&byte) {
            self.rest = self.rest.trim_ascii_start();
        }
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }
}

/// A number with no exponent, and its length, read to eight decimals. Many producers print 17 digits, and
/// rounding all of them correctly would take a fifth of the loading time to settle less than a micrometre.
#[inline(always)]
fn plain_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const SCALE: u64 = 100_000_000;
    let is_negative = bytes.first() == Some(&b'-');
    let mut length = usize::from(is_negative);
    let digits = leading_digits(bytes.get(length..)?)
        .map(|(_, digits)| digits)
        .filter(|digits| (1..8).contains(digits))?;
    let whole =
        bytes[length..length + digits].iter().fold(0, |whole, digit| whole * 10 + u64::from(digit - b'0'));
    let mut scaled = whole * SCALE;
    length += digits;
    if bytes[length] == b'.' {
        let (fraction, mut digits) =
            leading_digits(&bytes[length + 1..]).filter(|(_, digits)| *digits > 0)?;
        scaled += u64::from(fraction);
        length += 1 + digits;
        while digits == 8 {
            digits = leading_digits(&bytes[length..])?.1;
            length += digits;
        }
    }
    let magnitude = scaled as i64 as f64 / SCALE as f64;
    (!matches!(bytes[length], b'e' | b'E'))
        .then_some((if is_negative { -magnitude } else { magnitude }, length))
}

/// The digits among the first eight bytes, padded with zeros on the right, and their count.
/// All eight are converted at once, by Lemire's method.
#[inline(always)]
fn leading_digits(bytes: &[u8]) -> Option<(u32, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(*bytes.first_chunk()?) ^ (0x30 * EACH);
    let not_digits = (values | values.wrapping_add(0x76 * EACH)) & (0x80 * EACH);
    let count = not_digits.trailing_zeros() / 8;
    let digits = values & !u64::MAX.unbounded_shl(8 * count);
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours as u32 * 10_000 + (fours >> 32) as u32, count as usize))
}

#[cfg(test)]
mod tests {
    use super::plain_decimal;

    #[test]
    fn plain_decimals_read_as_the_standard_library_reads_them() {
        for text in
            ["0", "-7", "1234567", "0.1", "-52.05", "9.99999999", "-20.48617172591205", "3.1234567812345678"]
        {
            let (number, length) = plain_decimal(format!("{text},\"facing\":").as_bytes()).unwrap();
            let tolerance = if text.len() > 10 { 1e-8 } else { 0.0 };
            assert!(
                length == text.len() && (number - text.parse::<f64>().unwrap()).abs() <= tolerance,
                "{text}"
            );
        }
        for left_to_others in
            ["1e5,        ", "2.5E-3,        ", "123456789,   ", "-.5,        ", "1.,         ", "12"]
        {
            assert_eq!(plain_decimal(left_to_others.as_bytes()), None, "{left_to_others}");
        }
    }
}
