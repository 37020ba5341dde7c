// Declarations that make a compiler spell as much of the Microsoft ABI as it can.

namespace std {
struct type_info;
struct strong_ordering { int value; };
using size_t = decltype(sizeof 0);
}

namespace geo {
struct Point { int x, y; };
class Mesh {};
union Bits { int i; float f; };
enum Axis { X };
enum class Side : char { Left };
struct Owner { Owner(); Owner(const Owner&); ~Owner(); };
template <class... T> struct List {};

// Types.
void builtins(bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
              unsigned long, long long, unsigned long long, float, double, long double, wchar_t,
              char8_t, char16_t, char32_t, decltype(nullptr), ...) {}
void tags(Point, Mesh, Bits, Axis, Side, Point, Side) {}
void pointers(int*, const int*, int* const, volatile int* volatile, int* __restrict,
              __unaligned int*, const char* const*, int&, const int&&, void**) {}
void arrays(int (*)[3], const int (&)[2][40], int* const (*)[5], int (*)[]) {}
void functions(int (*)(int), void (&)() noexcept, int (*(*)(char))(long), void (*)(...)) {}
void members(int Point::*, const int Point::*, void (Point::*)() const&, int (Point::*)(Point) &&,
             int Point::**) {}
void look_alikes(Point, const Point, Point, int[], int* const, void(), void (*)()) {}
void extensions(_Complex float, _BitInt(7), _Atomic(int), int (^)(int),
                float __attribute__((vector_size(16)))) {}
const Point returns_const() { return {}; }
int (*returns_function(char))(int) { return nullptr; }
int (&returns_array())[3] { static int a[3]; return a; }
auto deduced() { return 1; }
template <class T> auto deduced_template(T) { return 1; }
template <class T> decltype(auto) forwarded(T) { return 1; }
int deductions = deduced_template(1) + forwarded('c');
void __stdcall standard(int (__stdcall*)(int)) {}
void __fastcall fast(int) {}
extern "C" __attribute__((overloadable)) void overloadable(int) {}

// Both tables overflow.
struct A; struct B; struct C; struct D; struct E; struct F; struct G; struct H; struct I;
struct J; struct K;
void crowded(A*, B*, C*, D*, E*, F*, G*, H*, I*, J*, K*, A*, J*, K*, K&) {}

// Variables.
int plain;
extern const volatile int qualified = 1;
int table[2][3];
const char* const* text;
int* __restrict restricted;
int Point::* field;
void (Point::*method)();
int (*callback)(int);
Point& reference = *new Point;
const int& temporary = 4;
Owner global;
thread_local Owner per_thread;
class Statics { static int a; protected: static Point b; public: static Owner c; };
int Statics::a;
Point Statics::b;
Owner Statics::c;

// Operators.
struct Ops {
    Ops(int); Ops(const Ops&); ~Ops();
    template <class T> Ops(T*) {}
    template <class T> operator List<T>() { return {}; }
    operator const char*() const volatile;
    static void* operator new(std::size_t);
    static void operator delete[](void*);
    Ops& operator=(Ops&&) &;
    int operator[](int), operator()(), operator->*(int), operator<<=(int), operator,(int);
    template <class T> bool operator<(T) { return true; }
    std::strong_ordering operator<=>(const Ops&) const;
    int operator co_await();
    void explicit_object(this Ops, Ops) {}
};
int operator""_km(unsigned long long) { return 0; }
template <char...> int operator""_digits() { return 0; }
void use(Ops& o) {
    Ops* p = new Ops(&plain);
    List<int> list = o;
    const char* s = o;
    Ops::operator delete[](p);
    o = Ops(1);
    o[o()], o->*1, o <<= 1, o.operator,(1), o < 1, o <=> o, o.operator co_await(), 12_digits;
    o.explicit_object(o);
}

// Virtual tables, thunks and RTTI.
struct Base { virtual ~Base(); virtual Base* clone(); int data; };
struct Other { virtual ~Other(); virtual void run(); private: virtual void hidden(); };
struct Both : Base, Other { Both(); ~Both(); Both* clone(); void run(); int own; };
struct Left : virtual Base { Left(); Left* clone(); void act(); int own; };
struct Right : virtual Base { virtual void extra(); };
struct __declspec(dllexport) Diamond : Left, Right, Other { Diamond(int = 0); Diamond* clone(); };
Both::Both() {}
Left::Left() {}
Diamond::Diamond(int) {}
auto virtual_call = &Other::run;
int Diamond::* convert(int Diamond::* p) { return p; }
const void* types[] = {&typeid(int), &typeid(const Point*), &typeid(int[3]), &typeid(void (*)()),
                       &typeid(List<Axis>), &typeid(int Point::*)};

// Template arguments.
template <class... T> void of_types() {}
template <auto... V> void of_values() {}
template <int... N> void of_ints() {}
template <template <class...> class T> void of_template() {}
template <class T, T V> void of_typed() {}
template <class... T, class... U> void two_packs(List<T...>, List<U...>) {}
template <class T> using Alias = List<T>;
template <class T> Owner variable_template;
template <class T> struct Holder { static Owner member; Holder() {} ~Holder() {} };
template <class T> Owner Holder<T>::member;
struct Unknown;
struct Text { char letters[3]; };
struct Nest : Point { double d; Text t; Bits b; const int* p; int Point::* m; void (Other::*f)(); };
struct Parts { _Complex float c; _Complex int i; const int& r; };
Point origin;
void instantiate() {
    of_types<>(), of_values<>(), of_ints<>(), of_ints<0, 1, 10, 11, -1, 65536>();
    of_types<const int, int[2], const int[2][3], int(int), int() const&, void() noexcept, void>();
    of_types<List<Point>, List<Point>, List<List<Point>, Point>, const Point*, Point&&>();
    of_values<1, 'c', true, nullptr, &plain, &use, Side::Left, 1.5f, -0.25, ~0ull>();
    of_values<&Point::y, &Other::run, &Both::run, &Left::act, &Left::own>();
    of_values<Point{1, -2}, Text{"hi"}, Bits{.f = 1}, Bits{}, List<>{}>();
    of_values<Nest{{1, 2}, 0.5, {"a"}, {3}, &origin.y, &Point::x, &Other::run}, Nest{}>();
    of_values<Parts{1.0f, 2, plain}>();
    of_values<&origin.y, &table[1][2]>();
    of_template<List>(), of_template<Alias>();
    of_typed<int&, plain>(), of_typed<int*, &plain>(), of_typed<int Unknown::*, nullptr>();
    of_typed<void (Unknown::*)(), nullptr>(), of_typed<Owner*, &variable_template<int>>();
    two_packs(List<int>{}, List<char>{});
    Holder<Point> holder;
    (void)&Holder<Point>::member;
}
template <auto V> const void* object() { return &V; }
const void* parameter_object = object<Point{3, 4}>();

// Local scopes.
inline Owner& locals(Point) {
    static Owner first;
    thread_local Owner second;
    struct Local { static void run(Local*, Point) { static Owner inner; } };
    Local::run(nullptr, {});
    [](auto a, Point) { return [a] { static int deep; return ++deep; }(); }(1, {});
    return first;
}
extern "C" inline int c_locals() { static int count; return ++count; }
struct { int unnamed; } instance;
namespace {
struct Hidden {};
void internal(Hidden, Hidden*, Point) {}
}
void call() { locals({}), c_locals(), internal({}, nullptr, {}), of_types<decltype(instance)>(); }

// Exceptions.
void may_throw();
void handlers(Point) {
    Owner cleaned;
    try { may_throw(); } catch (Point&) { throw cleaned; } catch (...) { throw "text"; }
}
void throws_diamond(Left& left) { throw left; }
extern "C" void c_cleanup() { Owner cleaned; may_throw(); }
void structured() {
    __try { may_throw(); } __except (plain) {}
    __try { may_throw(); } __finally { ++plain; }
}

// String literals.
const void* literals[] = {"", "a b,c/d\\e:f.g\n\t'-\"\x01\xe1\xc1\xff", L"wide \x1234", u"sixteen",
                          U"four", "a literal that is longer than thirty-two bytes",
                          L"a wide literal that is longer than thirty-two characters"};

// A name of 4,096 bytes or more is hashed.
template <class T, class U> struct Pair { virtual void run() {} };
template <int N> struct Tag {};
template <int N> struct Long { using type = Pair<typename Long<N - 1>::type, Tag<N>>; };
template <> struct Long<0> { using type = int; };
Long<200>::type* hashed = new Long<200>::type;
}
