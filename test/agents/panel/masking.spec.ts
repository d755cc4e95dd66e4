import fc from 'fast-check';
import { getExampleNumber, getCountries, type CountryCode } from 'libphonenumber-js/max';
import examples from 'libphonenumber-js/mobile/examples';
import { maskContactDetails } from '../../../examples/panel/questions/contact-details.js';

const mask = (text: string) => maskContactDetails(text).text;

// prettier-ignore
const PHONES = [
  '(415) 555-0123', '415-555-0123', '415.555.0123', '415 555 0123', '4155550123', '1-800-555-0199',
  '(555) 123-4567', '555-0123', '555-1234', '+1 (415) 555-0123', '020 7946 0958', '07700 900123', '07911123456',
  '+44 (0)20 7946 0958', '(+44) 20 7946 0958', '0044 20 7946 0958', '44 20 7946 0958', '+4915112345678', '030/12345678',
  '0151 / 123 456 78', '06 12 34 56 78', '06.12.34.56.78', '06-12345678', '612 34 56 78', '612 345 678',
  '312 345 6789', '98765 43210', '9876543210', '138 0013 8000', '(11) 91234-5678', '8 (912) 345-67-89',
  '090-1234-5678', '０９０-１２３４-５６７８', '٠٥٠١٢٣٤٥٦٧', '(02) 9374 4000', '9123 4567', '32 12 34 56',
  '415\u2011555\u20110123', '06\u00a012\u00a034\u00a056\u00a078',
];

// prettier-ignore
const KEPT = [
  'Between 1500-2000 a month, from 01/03/2027', '12.50 - 15.00', 'Sizes 38 40 42 44', '€ 1 200 000',
  'Node.js/React', '38 40 42 44', '8 10 12 14 16 18', '110 116 122', '100 200 300', '128 256 512',
  '£1,250,000 or 4.99', '1 200 000', '1.200.000', '612 345 678 €', '$4155550123', '2500000', '3000000000',
  '60000-70000', '65 000 - 72 500', '500-1000', '512-1024', '1499-1999', '9.99 14.99 19.99', '+15 000 000',
  'Since 2019-2024, and on 2026-10-13', '2019 2020 2021', '01.03.2027 - 05.03.2027', '01.03.2027-05.03.2027',
  '01/03/2027-05/03/2027', '03/2027 - 06/2027', '01 03 2027', '2026-10-13 09:30', '01-03-27 10.30', '09.00-17.00', '0900-1700', '0900 - 1730',
  '1920x1080', '1920 1080', '120 x 60 x 75', '90-60-90', '3.14159265', '0.123456789', '51.5074, -0.1278',
  'v10.0.19045.3803', '120.0.6099.109', '192.168.100.200', 'ISBN 978-3-16-148410-0', 'Order 4155550123',
  'A phone 1500-2000 is fine', 'Call on 01/03/2027', '94103-1234', '1 2 3 4 5 6 7 8 9 10',
  '½ loaf @ 3, tea/coffee', 'ASP.NET/C#', 'Socket.io/Express', 'Vue.js/Next.js', 'README.md', 'Booking.com',
  'It was good.It works', 'react@18.2.0', '3@4.50', 'icon@2x.png', '@types/node', 'and/or 24/7, approx.5/day',
];

describe('masking', () => {
  it.each(PHONES)('hides the phone number %s', (phone) => {
    expect(mask(`Sure: ${phone}, evenings.`)).toBe('Sure: [number], evenings.');
  });

  it.each(KEPT)('leaves %s alone', (text) => {
    expect(maskContactDetails(text)).toStrictEqual({ text });
  });

  it.each([
    ["Write to jo.o'neil+x@mail.example.co.uk.", 'Write to [email].'],
    ['jo (at) example.com or 山田＠example.jp', '[email] or [email]'],
    ['see https://example.com/jo, or (example.com/in/jo)', 'see [link], or ([link])'],
    ['www.example.org, jo.dev/cv and t.me/jo', '[link], [link] and [link]'],
    ['https://example.com/?to=jo@example.com', '[link]'],
    ['見てhttps://example.jp/jo', '見て[link]'],
    ['My website is jo-bakes.com', 'My website is [link]'],
    ['I am @jo_bakes.', 'I am [handle].'],
    ['Ring me on 38 40 42 44', 'Ring me on [number]'],
    ['My number is 91234567', 'My number is [number]'],
    ['電話は090-1234-5678です', '電話は[number]です'],
    ['415-555-0123 24 hours a day', '[number] 24 hours a day'],
    ['020 7946 0958 / 020 7946 0959', '[number] / [number]'],
    ['415-555-0123 415-555-0124', '[number] [number]'],
    ['€ 1 200 from 01/03/2027 020 7946 0958', '€ 1 200 from 01/03/2027 [number]'],
    ['$20 415-555-0123', '$20 [number]'],
  ])('hides only the contact details in %s', (text, masked) => expect(mask(text)).toBe(masked));

  it("hides every country's number in its international form, or when it is announced", () => {
    const shown = getCountries().flatMap((country) => {
      const number = getExampleNumber(country, examples)!;
      if (number.nationalNumber.length < 7) return [];
      const texts = [
        number.formatInternational(),
        number.number,
        `Call ${number.formatNational()}`,
      ];
      return texts.filter((text) => /\d/.test(mask(text)));
    });
    expect(shown).toEqual([]);
  });

  it('hides the national form of the most populous countries with no word before it', () => {
    const countries =
      'IN CN US ID PK NG BR BD RU MX ET JP PH EG VN IR TR DE TH GB FR ZA IT KE CO KR ES AR CA PL UA AU';
    const shown = countries
      .split(' ')
      .map((country) => getExampleNumber(country as CountryCode, examples)!.formatNational())
      .filter((text) => mask(text) !== '[number]');
    expect(shown).toEqual([]);
  });

  it('keeps any date, price and round range', () => {
    const day = fc.date({
      min: new Date('1950-01-01'),
      max: new Date('2090-01-01'),
      noInvalidDate: true,
    });
    const locale = fc.constantFrom('en-US', 'en-GB', 'de-DE', 'fr-FR', 'sv-SE', 'nl-NL');
    const figure = fc.oneof(
      fc.tuple(day, locale).map(([date, tag]) => date.toLocaleDateString(tag)),
      fc
        .tuple(fc.nat(2e9), locale)
        .map(([n, tag]) => n.toLocaleString(tag, { style: 'currency', currency: 'EUR' })),
      fc.tuple(fc.nat(2000), fc.nat(2000)).map(([a, b]) => `${a * 50 + 50}-${(a + b) * 50 + 100}`),
    );
    fc.assert(
      fc.property(figure, figure, (one, other) => {
        const text = `About ${one}, or ${other}.`;
        expect(mask(text)).toBe(text);
      }),
      { seed: 7, numRuns: 1000 },
    );
  });
});
