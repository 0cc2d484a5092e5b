// The preprocessor's part of HC_SOA.
#pragma once

// Without this, GCC would follow each error in a user's field through hundreds of rescans.
#pragma GCC system_header

#define HC_DETAIL_SOA_SECOND(...) HC_DETAIL_SOA_SECOND_OF(__VA_ARGS__)
#define HC_DETAIL_SOA_SECOND_OF(first, second, ...) second
#define HC_DETAIL_SOA_DROP(...)
#define HC_DETAIL_SOA_OPEN(...) __VA_ARGS__

// A field becomes `(kind, name, type...)`, and a mistake `(misuse, message)`. The name moves to the front
// because the type may hold commas.
#define HC_DETAIL_SOA_FIELD(kind, ...)                                                                \
  HC_DETAIL_SOA_NINTH(__VA_ARGS__, HC_DETAIL_SOA_OF_8, HC_DETAIL_SOA_OF_7, HC_DETAIL_SOA_OF_6,        \
                      HC_DETAIL_SOA_OF_5, HC_DETAIL_SOA_OF_4, HC_DETAIL_SOA_OF_3, HC_DETAIL_SOA_OF_2, \
                      HC_DETAIL_SOA_OF_1, )(kind, __VA_ARGS__)
#define HC_DETAIL_SOA_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define HC_DETAIL_SOA_OF_1(kind, a) (misuse, "HC_SOA: expected a type, a comma and a name, and got: " #a)
#define HC_DETAIL_SOA_OF_2(kind, a, name) HC_DETAIL_SOA_NAMED(kind, name, a)
#define HC_DETAIL_SOA_OF_3(kind, a, b, name) HC_DETAIL_SOA_NAMED(kind, name, a, b)
#define HC_DETAIL_SOA_OF_4(kind, a, b, c, name) HC_DETAIL_SOA_NAMED(kind, name, a, b, c)
#define HC_DETAIL_SOA_OF_5(kind, a, b, c, d, name) HC_DETAIL_SOA_NAMED(kind, name, a, b, c, d)
#define HC_DETAIL_SOA_OF_6(kind, a, b, c, d, e, name) HC_DETAIL_SOA_NAMED(kind, name, a, b, c, d, e)
#define HC_DETAIL_SOA_OF_7(kind, a, b, c, d, e, f, name) HC_DETAIL_SOA_NAMED(kind, name, a, b, c, d, e, f)
#define HC_DETAIL_SOA_OF_8(kind, a, b, c, d, e, f, g, name) \
  HC_DETAIL_SOA_NAMED(kind, name, a, b, c, d, e, f, g)

#define HC_DETAIL_SOA_NAMED(kind, name, ...) \
  HC_DETAIL_SOA_SECOND(HC_DETAIL_SOA_WORD_##name, HC_DETAIL_SOA_GOOD_NAME, )(kind, name, __VA_ARGS__)
#define HC_DETAIL_SOA_GOOD_NAME(...) (__VA_ARGS__)
#define HC_DETAIL_SOA_TAKEN(kind, name, ...) (misuse, "HC_SOA: a view needs this name for itself: " #name)
#define HC_DETAIL_SOA_SWAPPED(kind, name, ...) (misuse, "HC_SOA: the type comes before the name: " #name)
#define HC_DETAIL_SOA_WORD_begin ~, HC_DETAIL_SOA_TAKEN,
#define HC_DETAIL_SOA_WORD_end ~, HC_DETAIL_SOA_TAKEN,
#define HC_DETAIL_SOA_WORD_size ~, HC_DETAIL_SOA_TAKEN,
#define HC_DETAIL_SOA_WORD_view ~, HC_DETAIL_SOA_TAKEN,
#define HC_DETAIL_SOA_WORD_bool ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_char ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_double ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_float ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_int ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_long ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_short ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_std ~, HC_DETAIL_SOA_SWAPPED,
#define HC_DETAIL_SOA_WORD_unsigned ~, HC_DETAIL_SOA_SWAPPED,

// An argument of HC_SOA must be one field, and nothing more.
#define HC_DETAIL_SOA_CHECKED(field) \
  HC_DETAIL_SOA_SECOND(HC_DETAIL_SOA_PARENTHESES field, HC_DETAIL_SOA_NO_FIELD, )(field)
#define HC_DETAIL_SOA_PARENTHESES(...) ~, HC_DETAIL_SOA_ALONE,
#define HC_DETAIL_SOA_ALONE(field) HC_DETAIL_SOA_UNLESS_ANY(field, HC_DETAIL_SOA_DROP field)
#define HC_DETAIL_SOA_UNLESS_ANY(field, ...) \
  HC_DETAIL_SOA_SECOND(__VA_OPT__(, )(misuse, "HC_SOA: fields are separated by commas"), field, )
#define HC_DETAIL_SOA_NO_FIELD(field) \
  (misuse, "HC_SOA: expected HC_COLUMN, HC_SCALAR, HC_EIGEN_COLUMN or HC_BLOCK, and got: " #field)

// Expands `pass_kind(context, name, type...)` for each field. Every rescan advances by one, up to 342.
#define HC_DETAIL_SOA_EACH(pass, context, ...) \
  __VA_OPT__(HC_DETAIL_SOA_RESCAN_256(HC_DETAIL_SOA_STEP(pass, context, __VA_ARGS__)))
#define HC_DETAIL_SOA_STEP(pass, context, field, ...)              \
  HC_DETAIL_SOA_VISIT(pass, context, HC_DETAIL_SOA_CHECKED(field)) \
  __VA_OPT__(HC_DETAIL_SOA_STEP_LATER HC_DETAIL_SOA_CALL(pass, context, __VA_ARGS__))
#define HC_DETAIL_SOA_STEP_LATER() HC_DETAIL_SOA_STEP
#define HC_DETAIL_SOA_CALL(...) ()(__VA_ARGS__)
#define HC_DETAIL_SOA_VISIT(pass, context, field) \
  HC_DETAIL_SOA_VISIT_OPENED(pass, context, HC_DETAIL_SOA_OPEN field)
#define HC_DETAIL_SOA_VISIT_OPENED(...) HC_DETAIL_SOA_VISIT_KIND(__VA_ARGS__)
#define HC_DETAIL_SOA_VISIT_KIND(pass, context, kind, ...) pass##_##kind(context, __VA_ARGS__)
#define HC_DETAIL_SOA_RESCAN_256(...) \
  HC_DETAIL_SOA_RESCAN_64(            \
      HC_DETAIL_SOA_RESCAN_64(HC_DETAIL_SOA_RESCAN_64(HC_DETAIL_SOA_RESCAN_64(__VA_ARGS__))))
#define HC_DETAIL_SOA_RESCAN_64(...) \
  HC_DETAIL_SOA_RESCAN_16(           \
      HC_DETAIL_SOA_RESCAN_16(HC_DETAIL_SOA_RESCAN_16(HC_DETAIL_SOA_RESCAN_16(__VA_ARGS__))))
#define HC_DETAIL_SOA_RESCAN_16(...) \
  HC_DETAIL_SOA_RESCAN_4(HC_DETAIL_SOA_RESCAN_4(HC_DETAIL_SOA_RESCAN_4(HC_DETAIL_SOA_RESCAN_4(__VA_ARGS__))))
#define HC_DETAIL_SOA_RESCAN_4(...) \
  HC_DETAIL_SOA_RESCAN(HC_DETAIL_SOA_RESCAN(HC_DETAIL_SOA_RESCAN(HC_DETAIL_SOA_RESCAN(__VA_ARGS__))))
#define HC_DETAIL_SOA_RESCAN(...) __VA_ARGS__

// The first pass: a type for each field, with all that needs its name. `hc_accessor` is a base of views and
// rows.
#define HC_DETAIL_SOA_TAG(name, ...)                                                               \
  struct name##_hc_field : ::hc::detail::soa::__VA_ARGS__ {                                        \
    [[maybe_unused]] static constexpr const char* hc_name = #name;                                 \
    template <class HcStruct>                                                                      \
    [[maybe_unused]] static constexpr auto hc_member = &HcStruct::name;                            \
    template <class HcStruct>                                                                      \
    HC_FN static auto hc_member_of(HcStruct& hc_struct) -> decltype((hc_struct.name)) {            \
      return hc_struct.name;                                                                       \
    }                                                                                              \
    template <class HcSelf>                                                                        \
    struct hc_accessor {                                                                           \
      HC_DETAIL_INLINE_FN decltype(auto) name() const {                                            \
        return ::hc::detail::soa::access::get<name##_hc_field>(static_cast<const HcSelf&>(*this)); \
      }                                                                                            \
    };                                                                                             \
  };
#define HC_DETAIL_SOA_TAG_column(context, name, ...) HC_DETAIL_SOA_TAG(name, column_field<__VA_ARGS__>)
#define HC_DETAIL_SOA_TAG_scalar(context, name, ...) HC_DETAIL_SOA_TAG(name, scalar_field<__VA_ARGS__>)
#define HC_DETAIL_SOA_TAG_block(context, name, ...) HC_DETAIL_SOA_TAG(name, block_field<__VA_ARGS__>)
#define HC_DETAIL_SOA_TAG_matrix(context, name, ...) \
  HC_DETAIL_SOA_TAG(name, matrix_field<__VA_ARGS__, ::Eigen::InnerStride<>>)
#define HC_DETAIL_SOA_TAG_misuse(context, message) static_assert(false, message);

// The second: their list.
#define HC_DETAIL_SOA_LIST_column(context, name, ...) , name##_hc_field
#define HC_DETAIL_SOA_LIST_scalar HC_DETAIL_SOA_LIST_column
#define HC_DETAIL_SOA_LIST_block HC_DETAIL_SOA_LIST_column
#define HC_DETAIL_SOA_LIST_matrix HC_DETAIL_SOA_LIST_column
#define HC_DETAIL_SOA_LIST_misuse HC_DETAIL_SOA_DROP

// The third: the members of a row's structure.
#define HC_DETAIL_SOA_MEMBER_column(tags, name, ...) typename tags::name##_hc_field::value name;
#define HC_DETAIL_SOA_MEMBER_scalar HC_DETAIL_SOA_DROP
#define HC_DETAIL_SOA_MEMBER_block HC_DETAIL_SOA_DROP
#define HC_DETAIL_SOA_MEMBER_matrix HC_DETAIL_SOA_MEMBER_column
#define HC_DETAIL_SOA_MEMBER_misuse HC_DETAIL_SOA_DROP

// The types are named outside the structure, so that a member may have the name of its type.
#define HC_DETAIL_SOA(name, ...)                                                                      \
  struct name##_hc_tags {                                                                             \
    static_assert(false __VA_OPT__(|| true), "HC_SOA: expected a name, and then at least one field"); \
    HC_DETAIL_SOA_EACH(HC_DETAIL_SOA_TAG, ~, __VA_ARGS__)                                             \
    using hc_list =                                                                                   \
        ::hc::detail::soa::list_after<void HC_DETAIL_SOA_EACH(HC_DETAIL_SOA_LIST, ~, __VA_ARGS__)>;   \
  };                                                                                                  \
  struct name {                                                                                       \
    using hc_fields = typename name##_hc_tags::hc_list;                                               \
    [[maybe_unused]] static constexpr const char* hc_name = #name;                                    \
    HC_DETAIL_SOA_EACH(HC_DETAIL_SOA_MEMBER, name##_hc_tags, __VA_ARGS__)                             \
  };
