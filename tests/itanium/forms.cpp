// The source of forms.tsv, which holds the symbols that clang 22 and GCC 12 give it with
// -std=c++20, and the text of llvm-cxxfilt 22 and GNU c++filt 2.46 for each. A column is empty
// where the tool fails, or where it binds a template parameter wrongly.

struct A { int m; void f() const &; template<class T> operator T(); A operator-(); ~A(); };
template<class T> struct X { using type=T; static const int v=1; };
template<auto V> struct N {};
template<class T> concept Small = sizeof(T) < 9;
struct P { int x; double y; }; struct Str { char s[4]; };
typedef float f4 __attribute__((vector_size(16)));
void ptrs(int (*)[3], void (&)(char), int A::*, void (A::*)() const &, int (*(*)(long))(short), const volatile char* __restrict*) {}
void exotic(f4, _Complex double, __int128, decltype(nullptr), char8_t, void (*)() noexcept, ...) {}
template<class T> int (*pick(T))(T) { return 0; }
template<class... T> void pack(X<T>*..., int) {}
template<class T> void fwd(T&&, const T*) {}
template<class T> void collapse(T&&) {}
template<class T> auto sum(T a, T b) -> decltype(a + b * 2, -a, a > b ? a : b) { return a; }
template<class T> auto call(T a) -> decltype(a.f(), static_cast<long>(a.m), sizeof(T), new T{1}) { return 0; }
template<int... I> void fold(N<(I + ... + 1)>, N<sizeof...(I)>) {}
template<auto V> void value() {}
template<Small T> requires (sizeof(T) > 1) void small(T) requires requires (T t) { t + 1; } {}
template<class T> void dep(typename X<T>::type, N<X<T>::v>) {}
struct [[gnu::abi_tag("v2")]] Tagged {}; Tagged tagged() { return {}; }
struct V { virtual void g(); virtual ~V(); }; struct W : virtual V { void g() override; }; void W::g() {}
thread_local A tls;
inline void host() {
  static A guard; struct L { static void m() {} }; L::m(); [](int){}(1); [](int){}(2); []<class T>(T, auto...){}(1, 'c');
}
void use() {
  pick(1);
  pack<>(1);
  pack<int, char>(0, 0, 1);
  int i;
  fwd<int>(1, &i);
  collapse(i);
  sum(1, 2);
  call(A{});
  fold<1, 2>({}, {});
  value<-3>();
  value<true>();
  value<'a'>();
  value<7ul>();
  value<1.5>();
  value<P{1, -0.25}>();
  value<Str{"hi\n"}>();
  value<&A::m>();
  value<&ptrs>();
  value<nullptr>();
  small(1);
  dep<int>(1, {});
  host();
  int j = A{};
}
