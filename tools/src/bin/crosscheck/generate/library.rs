//! The types of the standard library, which clang takes from the target's real headers.

use super::ty::Shape;
use super::types::VALUE;
use super::{Generator, Ty};

pub const HEADERS: &str = "any array atomic bitset chrono complex cstdarg cstddef cstdint cstdio \
    deque exception forward_list fstream functional initializer_list iostream list map memory \
    mutex optional queue set span sstream stack stdexcept string string_view tuple type_traits \
    typeinfo unordered_map unordered_set utility valarray variant vector";

/// These are cheap to instantiate and can be copied, so they are also passed by value.
const VALUES: &str = "std::string|std::string|std::wstring|std::u16string|std::string_view|\
    std::size_t|std::ptrdiff_t|std::uint32_t|std::int64_t|std::nullptr_t|std::byte|int_fast16_t|\
    std::uint_fast32_t|std::int_fast64_t|std::complex<float>|std::complex<double>|std::any|\
    std::true_type|std::bitset<12>|std::chrono::milliseconds|std::chrono::duration<double>|\
    std::vector<int>|std::monostate|std::exception_ptr|std::index_sequence<0, 1>|FILE*|std::FILE*";

/// `#` is a type, and `%` a number.
const REFERRED_TO: &str = "std::vector<#>|std::vector<#>|std::vector<std::string>|std::deque<#>|\
    std::list<#>|std::forward_list<#>|std::set<#>|std::multiset<#>|std::map<#, #>|\
    std::multimap<#, #>|std::unordered_map<#, #>|std::unordered_set<#>|std::queue<#>|std::stack<#>|\
    std::pair<#, #>|std::tuple<>|std::tuple<#, #, #>|std::variant<#, #>|std::optional<#>|\
    std::array<#, %>|std::span<#>|std::span<#, %>|std::unique_ptr<#>|std::shared_ptr<#>|\
    std::weak_ptr<#>|std::function<void(#)>|std::initializer_list<#>|std::allocator<#>|\
    std::atomic<#>|std::less<#>|std::plus<>|std::hash<#>|std::reference_wrapper<#>|\
    std::valarray<#>|std::integral_constant<int, %>|std::basic_string<char>|std::ostream|\
    std::istream|std::iostream|std::wostream|std::stringstream|std::ostringstream|std::ifstream|\
    std::ofstream|std::streambuf|std::ios_base|std::mutex|std::exception|std::runtime_error|\
    std::type_info|std::locale|std::unique_lock<std::mutex>|std::char_traits<char>";

const TRAITS: &str = "typename std::remove_const<#>::type|std::remove_cv_t<#>|std::decay_t<#>|\
    std::remove_reference_t<#>|std::conditional_t<(% > 8), #, #>|std::enable_if_t<(% > 0), #>|\
    typename std::enable_if<!std::is_void<#>::value, #>::type|std::type_identity_t<#>|\
    std::enable_if_t<!std::is_same_v<#, void>, int>|std::add_pointer_t<#>";

impl Generator<'_> {
    pub fn library_type(&mut self, depth: u32) -> Ty {
        match self.rng.u32(..10) {
            0..3 => Ty::object(self.one_of(VALUES)),
            3 => Ty::object(self.filled(TRAITS, depth)),
            4..7 => Ty::object(self.filled(REFERRED_TO, depth)).behind("*", Shape::Pointer),
            _ => Ty::object(self.filled(REFERRED_TO, depth)).behind("const&", Shape::Reference),
        }
    }

    fn filled(&mut self, patterns: &'static str, depth: u32) -> String {
        let pattern = self.one_of(patterns);
        let fill = |character| match character {
            '#' => self.ty(depth, VALUE).text(),
            '%' => self.small_value(),
            _ => String::from(character),
        };
        pattern.chars().map(fill).collect()
    }
}
