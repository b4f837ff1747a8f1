# The shop's public host name.
domain: shop.example.com
currency: EUR
