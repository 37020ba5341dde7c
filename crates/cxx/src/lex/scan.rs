//! The scanner: text to preprocessing tokens. It accepts any text; the parser does the refusing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;
use nom::branch::alt;
use nom::bytes::complete::{
    tag, take, take_till, take_till1, take_until, take_while_m_n, take_while1,
};
use nom::character::complete::{anychar, char, line_ending, none_of, one_of, satisfy, space0};
use nom::combinator::{not, opt, recognize};
use nom::multi::{many0_count, many1_count};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::token::{Expansion, Kind, Name, Origin, Packing, Token};
use crate::error::{Place, fault};

type Scanned<'a> = IResult<&'a str, &'a str, ()>;

/// Those of more than one character, longest first. See [`super::Tokens::operator`] for `>`.
const PUNCTUATORS: [&str; 30] = [
    "%:%:", "<%", "%>", "<:", ":>", "%:", "...", "<=>", "<<=", "->*", "::", "->", "++", "--", "<<",
    "<=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ".*", "##",
];

/// The tokens of `text`, which starts at `place`, without an end token.
pub(crate) fn scan(text: &str, mut place: Place) -> Vec<Token> {
    let mut input = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut tokens = Vec::new();
    let mut names = HashSet::<Name>::new();
    let (mut starts_line, mut follows_space) = (true, true);
    while !input.is_empty() {
        if let Ok((rest, skipped)) = blank(input) {
            starts_line |= skipped == "\n" || skipped == "\r" && !rest.starts_with('\n');
            follows_space = true;
            advance(&mut place, skipped, rest);
            input = rest;
            continue;
        }
        let (rest, kind, spelled, trouble) = common_token(input).unwrap_or_else(|| token(input));
        let (rest, joined) = if matches!(kind, Kind::Word | Kind::Number) {
            spliced(spelled, rest)
        } else {
            (rest, None)
        };
        let spelled = joined.as_deref().unwrap_or(spelled);
        let decoded = (kind == Kind::Word && spelled.contains('\\')).then(|| with_letters(spelled));
        let spelled = decoded.as_deref().unwrap_or(spelled);
        let (kind, text) = alternative(spelled).map_or((kind, spelled), |t| (Kind::Punctuator, t));
        let text = names.get_or_insert_with(text, |text| text.into()).clone();
        let doubt = trouble.map(|what| fault!(Syntax, "{what} is not closed"));
        tokens.push(Token {
            text,
            kind,
            place,
            starts_line,
            follows_space,
            origin: Origin::Source,
            packing: Packing::Natural,
            expansion: Expansion::Pending,
            doubt,
        });
        (starts_line, follows_space) = (false, false);
        advance(&mut place, &input[..input.len() - rest.len()], rest);
        input = rest;
    }
    tokens
}

fn advance(place: &mut Place, over: &str, rest: &str) {
    let lone_return = over == "\r" && !rest.starts_with('\n');
    for character in over.chars() {
        if character == '\n' || lone_return {
            *place = Place { line: place.line + 1, column: 1, ..*place };
        } else {
            place.column += 1;
        }
    }
}

/// What follows a word that goes on past the end of its line, and all of that word.
fn spliced<'a>(start: &str, mut rest: &'a str) -> (&'a str, Option<String>) {
    let mut whole = None;
    while let Some(next) = rest
        .strip_prefix("\\\n")
        .or_else(|| rest.strip_prefix("\\\r\n"))
        .filter(|it| it.starts_with(continues_word))
    {
        rest = next.trim_start_matches(continues_word);
        whole.get_or_insert_with(|| String::from(start)).push_str(&next[..next.len() - rest.len()]);
    }
    (rest, whole)
}

/// blank = white space | splice | comment
fn blank(input: &str) -> Scanned<'_> {
    let splice = || recognize((char('\\'), space0, alt((line_ending, tag("\r")))));
    match input.as_bytes() {
        [b' ' | b'\n', ..] => Ok((&input[1..], &input[..1])),
        [b'/', b'*', ..] => recognize((tag("/*"), take_until("*/"), tag("*/"))).parse(input),
        [b'/', b'/', ..] => {
            recognize(many0_count(alt((splice(), recognize(none_of("\r\n")))))).parse(input)
        }
        [b'\\', ..] => splice().parse(input),
        [b'!'..=b'~', ..] => Err(nom::Err::Error(())),
        _ => recognize(satisfy(|c| c.is_whitespace() || c == '\u{feff}')).parse(input),
    }
}

/// As [`token`], for the plain words and the brackets that most of a header is made of.
fn common_token(input: &str) -> Option<(&str, Kind, &str, Option<&'static str>)> {
    let bytes = input.as_bytes();
    let (kind, length) = match bytes {
        [b'(' | b')' | b'{' | b'}' | b'[' | b']' | b',' | b';' | b'>', ..] => (Kind::Punctuator, 1),
        [b':', b':', ..] => (Kind::Punctuator, 2),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let end =
                bytes.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
            (!matches!(bytes[end], b'"' | b'\'' | b'$' | b'\\' | 0x80..))
                .then_some((Kind::Word, end))?
        }
        _ => return None,
    };
    Some((&input[length..], kind, &input[..length], None))
}

/// The rest, the kind and the text of the next token, and what it leaves open.
fn token(input: &str) -> (&str, Kind, &str, Option<&'static str>) {
    if input.starts_with("/*") {
        return ("", Kind::Punctuator, "/*", Some("this comment"));
    }
    if let Ok((rest, text)) = number(input) {
        return (rest, Kind::Number, text, None);
    }
    let (after, prefix) = word(input).unwrap_or((input, ""));
    let is_encoding = |prefix| matches!(prefix, "" | "L" | "u" | "U" | "u8");
    let (kind, literal) = match after.as_bytes().first() {
        Some(b'"') if prefix.strip_suffix('R').is_some_and(is_encoding) => {
            match raw_string(after) {
                Err(_) => return ("", Kind::String, prefix, Some("this raw string")),
                scanned => (Kind::String, scanned),
            }
        }
        Some(b'"') if is_encoding(prefix) => (Kind::String, quoted(after, '"')),
        Some(b'\'') if is_encoding(prefix) => (Kind::Character, quoted(after, '\'')),
        _ if !prefix.is_empty() => return (after, Kind::Word, prefix, None),
        _ => (Kind::Punctuator, punctuator(input)),
    };
    match literal {
        Ok((rest, _)) => (rest, kind, &input[..input.len() - rest.len()], None),
        Err(_) => {
            let end = input.find(['\r', '\n']).unwrap_or(input.len());
            (&input[end..], kind, &input[..=prefix.len()], Some("this quotation"))
        }
    }
}

fn continues_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// word = ( letter | "_" | "$" | universal-name ) { letter | digit | "_" | "$" | universal-name }
fn word(input: &str) -> Scanned<'_> {
    let part = alt((take_while1(continues_word), recognize(universal_name)));
    recognize((not(satisfy(char::is_numeric)), many1_count(part))).parse(input)
}

/// universal-name = "\u" four hexadecimal digits | "\U" eight of them
fn universal_name(input: &str) -> IResult<&str, char, ()> {
    alt((preceded(tag("\\u"), take(4usize)), preceded(tag("\\U"), take(8usize))))
        .map_opt(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?))
        .parse(input)
}

/// `word` with a letter for each universal name.
fn with_letters(word: &str) -> String {
    nom::combinator::iterator(word, alt((universal_name, anychar))).collect()
}

/// number = [ "." ] digit { exponent sign | [ "'" ] ( letter | digit ) | "." }
fn number(input: &str) -> Scanned<'_> {
    let part = alt((
        preceded(one_of("eEpP"), one_of("+-")),
        preceded(opt(char('\'')), satisfy(continues_word)),
        char('.'),
    ));
    recognize((opt(char('.')), satisfy(|c| c.is_ascii_digit()), many0_count(part))).parse(input)
}

/// quoted = quote { "\" any | any but quote } quote
fn quoted(input: &str, quote: char) -> Scanned<'_> {
    let part = alt((
        take_till1(|c| c == quote || matches!(c, '\\' | '\r' | '\n')),
        tag("\\\r\n"),
        recognize((char('\\'), anychar)),
    ));
    recognize((char(quote), many0_count(part), char(quote))).parse(input)
}

/// raw-string = '"' delimiter "(" text ")" delimiter '"'
fn raw_string(input: &str) -> Scanned<'_> {
    let (rest, (_, delimiter, _)) =
        (char('"'), take_while_m_n(0, 16, |c| c != '('), char('(')).parse(input)?;
    let end = format!("){delimiter}\"");
    recognize((take_until(end.as_str()), take_till(|c| c == '"'), char('"'))).parse(rest)
}

fn punctuator(input: &str) -> Scanned<'_> {
    let first = input.as_bytes().first();
    match PUNCTUATORS.iter().find(|it| it.as_bytes().first() == first && input.starts_with(*it)) {
        // In `A<::B>` the `<:` is no bracket.
        Some(&"<:") if matches!(input.as_bytes(), [_, _, b':', rest @ ..] if !matches!(rest, [b':' | b'>', ..])) => {
            tag("<").parse(input)
        }
        Some(&punctuator) => tag(punctuator).parse(input),
        None => take(1usize).parse(input),
    }
}

fn alternative(word: &str) -> Option<&'static str> {
    Some(match word {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "xor" => "^",
        "bitand" => "&",
        "bitor" => "|",
        "compl" => "~",
        "not_eq" => "!=",
        "and_eq" => "&=",
        "or_eq" => "|=",
        "xor_eq" => "^=",
        "<%" => "{",
        "%>" => "}",
        "<:" => "[",
        ":>" => "]",
        "%:" => "#",
        "%:%:" => "##",
        _ => return None,
    })
}
